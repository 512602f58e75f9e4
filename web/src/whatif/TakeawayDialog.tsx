// The what-ifs as commands and as edited files, for the user's own use.

import { textFileName } from "../base/names";
import { useAnswer } from "../state/answer";
import { Dialog } from "../ui/Dialog";
import { Answered, Cautions } from "../ui/findings";
import { CommandList, download } from "../ui/output";
import { Prose } from "../ui/text";

export function TakeawayDialog() {
  const answer = useAnswer("takeaway", []);
  return (
    <Dialog title="Take the changes away" wide>
      <Answered answer={answer}>
        {({ commands, files, notes, cautions }) => (
          <>
            <Cautions items={cautions} />
            <CommandList commands={commands} />
            {notes.map((note) => (
              <p key={note}>
                <Prose text={note} />
              </p>
            ))}
            <p class="remedy">
              This is for your own use: the commands and files hold your values as they are, passwords included. To pass
              the cluster on, use Share.
            </p>
            <div class="actions">
              {files.map(({ name, text }) => (
                <button key={name} type="button" onClick={() => download(textFileName({ name, text }, "edited"), text)}>
                  Save {name} with the changes
                </button>
              ))}
            </div>
          </>
        )}
      </Answered>
    </Dialog>
  );
}
