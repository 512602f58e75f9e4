//! The benchmark's arguments.

use std::path::PathBuf;
use std::time::Duration;

use crate::Result;

/// crm_simulate needs minutes for a thousand services, so it is stopped after this long unless told otherwise.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) struct Settings {
    pub cibs: Vec<PathBuf>,
    /// A small and a large CIB of one design.
    pub growth: Option<[PathBuf; 2]>,
    pub patience: Duration,
    pub builds: Builds,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Builds {
    Native,
    NativeAndWasm,
}

impl Settings {
    pub(super) fn parse(arguments: &[&str]) -> Result<Settings> {
        let mut settings =
            Settings { cibs: Vec::new(), growth: None, patience: PATIENCE, builds: Builds::NativeAndWasm };
        let mut arguments = arguments.iter();
        while let Some(&argument) = arguments.next() {
            match argument {
                "--growth" => {
                    let (small, large) = arguments.next().zip(arguments.next()).ok_or("--growth takes two CIBs")?;
                    settings.growth = Some([small.into(), large.into()]);
                }
                "--patient" => settings.patience = Duration::MAX,
                "--no-wasm" => settings.builds = Builds::Native,
                flag if flag.starts_with('-') => return Err(format!("bench cannot make out {flag}").into()),
                cib => settings.cibs.push(cib.into()),
            }
        }
        Ok(settings)
    }
}
