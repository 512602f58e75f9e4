// Tells a wait that is long enough to show from one that would only flicker.

import { useEffect, useState } from "preact/hooks";

const LONG_WAIT_MS = 300;

export function useLongWait(isWaiting: boolean): boolean {
  const [isLong, setLong] = useState(false);
  useEffect(() => {
    if (!isWaiting) return setLong(false);
    const timer = setTimeout(setLong, LONG_WAIT_MS, true);
    return () => clearTimeout(timer);
  }, [isWaiting]);
  return isWaiting && isLong;
}
