//! Pacemaker and Docker Swarm placement, with the cause of every decision.
//!
//! Open a [`Session`] on some files, then ask it questions; the answers are the types in [`report`]. The engine does no
//! I/O, reads no clock and draws no unseeded random number, so the same files and options always give the same answers.
//!
//! # Pacemaker
//!
//! ```
//! use whynode_engine::Session;
//! use whynode_engine::report::{Change, File, Options};
//!
//! let cluster = "
//! node 1: alder
//! node 2: birch
//! primitive web ocf:heartbeat:apache
//! location web-home web 100: birch
//! property stonith-enabled=false
//! ";
//! let mut session = Session::open([File::new("cluster.crm", cluster)], &Options::default())?;
//! assert_eq!(session.plan()?.actions[0].nodes, "birch");
//!
//! session.what_if(&[Change::Standby { node: "birch".into() }])?;
//! assert_eq!(session.plan()?.actions[0].nodes, "alder");
//! assert!(session.explain("web", Some("birch"))?.headline.contains("standby"));
//! # Ok::<(), whynode_engine::report::Refusal>(())
//! ```
//!
//! # Swarm
//!
//! Requests may gain fields, so start from the default and set those you need.
//!
//! ```
//! use whynode_engine::Session;
//! use whynode_engine::report::{File, Options, TableQuery, Verdict};
//!
//! let nodes = r#"[
//!   {"ID": "a1", "Spec": {"Role": "manager", "Availability": "active"}, "Status": {"State": "ready"}},
//!   {"ID": "b2", "Spec": {"Role": "worker", "Availability": "active"}, "Status": {"State": "ready"}}
//! ]"#;
//! let mut options = Options::default();
//! options.constraints.push("node.role == worker".into());
//!
//! let table = Session::open([File::new("nodes.json", nodes)], &options)?.table(&TableQuery::whole())?;
//! let verdicts: Vec<Verdict> = table.rows[0].cells.iter().map(|cell| cell.verdict).collect();
//! assert_eq!(verdicts, [Verdict::Banned, Verdict::Chosen]);
//! # Ok::<(), whynode_engine::report::Refusal>(())
//! ```
//!
//! # Bad input
//!
//! ```
//! use whynode_engine::Session;
//! use whynode_engine::report::{File, Options};
//!
//! let refusal = Session::open([File::new("cib.xml", "<cib><configuration>")], &Options::default()).unwrap_err();
//! assert_eq!(refusal.findings[0].code, "cut-short");
//! ```

mod archive;
mod redact;
mod session;

pub use pacemaker_cib::score::score_text;
#[doc(inline)]
pub use report;
pub use session::{Session, decode, receive, recognise};

pub use crate::archive::{Archive, ArchiveReader, Progress, is_scheduler_input};
pub use crate::redact::redact;
