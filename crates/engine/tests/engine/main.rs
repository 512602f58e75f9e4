//! Tests from text to answer, through all the crates. They are one program, so that they link once.

#![allow(clippy::unwrap_used, clippy::expect_used, clippy::panic, reason = "helpers of tests fail as tests do")]
#![allow(unreachable_pub, reason = "a test program exports nothing, and the fuzzer shares a module")]

mod agents;
mod archives;
mod cautions;
mod chronicle;
mod commands;
mod compare;
mod damage;
mod examples;
mod explain;
mod fencer;
mod fixes;
mod forms;
mod fuzzing;
mod guides;
mod lint;
mod names;
mod offers;
mod pastes;
mod plan;
mod private;
mod quorum;
mod redaction;
mod requirement_files;
mod requirements;
mod role;
mod rules;
mod same_answer;
mod scoring;
mod status;
mod swarm_answers;
mod sweep;
mod testing;
mod text_forms;
mod time;
mod timeline;
mod tools;
mod upgrade;
mod verify;
mod viewpoint;
mod what_if;
