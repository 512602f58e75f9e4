//! One version of a service, with all that the next version is made from or compared with.

use std::collections::BTreeSet;

use base::Text;

use crate::model::image::Image;
use crate::model::policy::Update;
use crate::model::service::{MountKind, Service};
use crate::read::template::{Difference, Template};

#[derive(Clone, Debug, Default)]
pub(super) struct Spec {
    pub service: Service,
    pub template: Template,
    /// What takes the place of its update settings in a rollback.
    pub rollback: Update,
    /// The image as the stack file had it when it was last deployed.
    pub stack_image: Option<Text>,
    /// It was read from `--pretty` output, which rounds and leaves out.
    pub is_partial: bool,
}

impl Spec {
    /// For the first version that is known.
    pub(super) fn with_digests(mut self) -> Spec {
        self.service.digests = self.template.digests();
        self
    }

    /// Makes this the version after `earlier`, from which it differs in the settings that are `changed` and no others.
    pub(super) fn follow(&mut self, earlier: &Spec, changed: &BTreeSet<&'static str>) {
        let digests = self.template.digests().into_iter().zip(&earlier.service.digests);
        self.service.digests = digests.map(|(new, &old)| if changed.contains(new.0) { new } else { old }).collect();
        let images = earlier.service.image.as_deref().zip(self.service.image.as_deref());
        // Another tag of one image is very likely built for the same platforms.
        let is_same_image =
            images.is_some_and(|(old, new)| Image::parse(old).repository == Image::parse(new).repository);
        self.service.platforms = if is_same_image { earlier.service.platforms.clone() } else { Vec::new() };
    }

    /// Makes a stack file's service the version after the one that is `running`. Gives the settings that may differ too.
    pub(super) fn redeploy(&mut self, running: &Spec) -> BTreeSet<&'static str> {
        let Difference { certain, possible } = self.template.difference_from(&running.template);
        self.follow(running, &certain);
        self.service.id.clone_from(&running.service.id);
        self.service.forced = running.service.forced;
        if certain.is_empty() { possible } else { BTreeSet::new() }
    }

    /// The version that `docker service rollback` brings back. It is rolled out by its own settings for a rollback.
    pub(super) fn rolled_back_to(&self, previous: &Spec) -> Spec {
        let mut spec = previous.clone();
        spec.follow(self, &previous.template.edits_since(&self.template));
        spec.service.platforms.clone_from(&previous.service.platforms);
        spec.service.update = Some(previous.rollback).filter(|_| !spec.service.mode.is_job());
        spec
    }

    /// Takes what `--pretty` does not show, or not exactly, to be as a stack file or a command has it.
    pub(super) fn complete_from(&mut self, file: &Service) {
        let service = &mut self.service;
        service.restart = file.restart;
        service.generic.clone_from(&file.generic);
        let memories =
            [(&mut service.reserved.memory, file.reserved.memory), (&mut service.limits.memory, file.limits.memory)];
        for (shown, written) in memories {
            if shown.value.abs_diff(written.value) <= shown.value.unsigned_abs() / 2000 {
                shown.value = written.value;
            }
        }
        for mount in service.mounts.iter_mut().filter(|mount| mount.kind == MountKind::LocalVolume) {
            if let Some(written) = file.mounts.iter().find(|written| written.source == mount.source) {
                mount.kind = written.kind.clone();
            }
        }
        self.is_partial = false;
    }

    /// How much a copy of it counts towards the limit on settings.
    pub(super) fn weight(&self) -> usize {
        let Service { constraints, spread, generic, ports, mounts, digests, .. } = &self.service;
        self.template.weight()
            + constraints.len()
            + spread.len()
            + generic.len()
            + ports.len()
            + mounts.len()
            + digests.len()
    }
}
