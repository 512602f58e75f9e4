//! The story of an archive.

use pacemaker_answers::chronicle::{self, Record};
use report::{Chronicle, ChronicleQuery, Format, LogEntry, Options, Refusal};

use super::{Archive, Progress, refused};

impl Archive {
    /// What happened, folded into incidents, with causes, outages, the record's gaps and what is left behind. Of
    /// `options`, the release and the time zone count.
    pub fn chronicle(
        &self,
        query: &ChronicleQuery,
        options: &Options,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Chronicle, Refusal> {
        chronicle::chronicle(&self.record(options)?, query, progress).map_err(refused)
    }

    /// The chronicle, as a file for a post-mortem.
    pub fn export_chronicle(
        &self,
        format: Format,
        query: &ChronicleQuery,
        options: &Options,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<String, Refusal> {
        Ok(report::export::write_chronicle(&self.chronicle(query, options, progress)?, format))
    }

    /// What was understood of the logs between two times, in seconds since 1970 and both included.
    pub fn log_lines(&self, from: i64, to: i64, options: &Options) -> Result<Vec<LogEntry>, Refusal> {
        Ok(self.record(options)?.log_entries(from, to))
    }

    fn record(&self, options: &Options) -> Result<Record<'_>, Refusal> {
        Record::new(&self.index, &self.logs, &self.clocks, options).map_err(refused)
    }
}
