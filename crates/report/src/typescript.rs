//! The published types, declared in TypeScript.

use std::any::TypeId;
use std::collections::{BTreeMap, HashSet};

use ts_rs::{Config, TS, TypeVisitor};

/// Collects the declaration of each type that it meets, and of those they use.
struct Declarations {
    config: Config,
    seen: HashSet<TypeId>,
    by_name: BTreeMap<String, String>,
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && self.seen.insert(TypeId::of::<T>()) {
            let declaration = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.config));
            self.by_name.insert(T::ident(&self.config), declaration);
            T::visit_dependencies(self);
        }
    }
}

pub fn typescript() -> String {
    let config = Config::new().with_large_int("number");
    let mut all = Declarations { config, seen: HashSet::new(), by_name: BTreeMap::new() };
    macro_rules! declare {
        ($($root:ident),*) => { $(all.visit::<crate::$root>();)* };
    }
    declare!(Options, TableQuery, SweepOptions, RedactOptions, Format, Refusal, Summary, Inventory, Completion);
    declare!(Table, Steps, Explanation, Graph, Plan, Timeline, Takeaway, Fixes, Sweep, Aftermath);
    declare!(History, Verification, Redaction, Offer, Content, Reception, Target, DryRun);
    declare!(Conclusion, Problems, Upgrade, Rollout, Chronicle, ChronicleQuery, LogEntry, Snapshot, ArchiveRedaction);
    declare!(TestOptions, TestReport, TestProgress);
    let declarations: Vec<String> = all.by_name.into_values().collect();
    declarations.join("\n").lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}
