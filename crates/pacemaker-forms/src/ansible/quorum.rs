//! The role's settings of quorum and SBD, which it hands to pcs.

use input::value::Value;
use pacemaker_cib::environment::{Origin, QUORUM, SBD};

use super::reader::{Bearing, RoleReader, extent};
use crate::environment::commands::set;
use crate::environment::is_read;
use crate::text::Read;

impl RoleReader<'_> {
    pub(super) fn quorum(&mut self, quorum: &Value) -> Read<()> {
        self.check_keys(quorum, &["options", "device"]);
        self.draft.environment.set(Origin::Commands, QUORUM, "1", extent(quorum));
        self.settings(quorum.get("options"), &|name| format!("quorum.{name}"))?;
        let device = quorum.get("device");
        let Some(model) = self.optional(device, "model") else { return Ok(()) };
        self.structure.push(model.span);
        set(&mut self.draft.environment, "quorum.device.model", &model.text, model.span)?;
        for (key, section) in
            [("generic_options", ""), ("model_options", "net."), ("heuristics_options", "heuristics.")]
        {
            self.settings(device.get(key), &|name| format!("quorum.device.{section}{name}"))?;
        }
        Ok(())
    }

    /// `holders` are the maps that may list a node's `sbd_devices`.
    pub(super) fn sbd(&mut self, enabled: &Value, options: &Value, holders: &[Value]) -> Read<()> {
        if !self.is_true(enabled) {
            return Ok(());
        }
        let mut has_disks = false;
        for holder in holders {
            has_disks |= !self.items(holder.get("sbd_devices"))?.is_empty();
        }
        self.draft.environment.set(Origin::Commands, SBD, "1", enabled.span);
        self.draft.environment.set(Origin::Commands, "SBD_DEVICE", if has_disks { "some" } else { "" }, enabled.span);
        self.settings(options, &|name| format!("SBD_{}", name.to_ascii_uppercase().replace('-', "_")))
    }

    fn settings(&mut self, list: &Value, key: &dyn Fn(&str) -> String) -> Read<()> {
        let bearing = |name: &str| if is_read(&key(name)) { Bearing::Placement } else { Bearing::None };
        for (name, value, span) in self.pairs(list, &bearing)? {
            self.structure.push(name.span);
            if bearing(&name.text) == Bearing::Placement {
                set(&mut self.draft.environment, &key(&name.text), &value.text, span)?;
                self.structure.push(value.span);
            }
        }
        Ok(())
    }
}
