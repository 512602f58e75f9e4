//! What the names in a constraint stand for.

use base::Text;
use pacemaker_cib::cib::{Definition, ResourceSet};
use pacemaker_cib::ids::ResourceId;
use rustc_hash::FxHashMap;

use crate::cluster::Cluster;
use crate::state::State;

pub struct Names<'a> {
    cluster: &'a Cluster,
    state: &'a State,
    /// The members of each tag, and the users of each template.
    tags: FxHashMap<&'a str, Vec<&'a Text>>,
}

pub enum NamedResources {
    Resource(ResourceId),
    /// A tag or a template. It acts as a set whose members are independent of each other.
    Tag(Vec<ResourceId>),
}

impl NamedResources {
    pub fn resources(&self) -> &[ResourceId] {
        match self {
            NamedResources::Resource(resource) => std::slice::from_ref(resource),
            NamedResources::Tag(resources) => resources,
        }
    }
}

impl<'a> Names<'a> {
    pub fn new(cluster: &'a Cluster, state: &'a State) -> Names<'a> {
        let cib = &cluster.cib;
        let mut tags: FxHashMap<&str, Vec<&Text>> = cib.templates.iter().map(|id| (id.as_str(), Vec::new())).collect();
        let mut definitions: Vec<&Definition> = cib.resources.iter().rev().map(|it| &**it).collect();
        while let Some(definition) = definitions.pop() {
            definitions.extend(definition.inner().iter().rev().map(|it| &**it));
            if let Some(template) = &definition.template {
                tags.entry(template).or_default().push(&definition.id);
            }
        }
        for tag in &cib.tags {
            tags.entry(&tag.id).or_insert_with(|| tag.members.iter().collect());
        }
        Names { cluster, state, tags }
    }

    /// The primitive inside an anonymous clone stands for the clone, but only once the history has it by that name.
    pub fn resource(&self, name: &str) -> Result<ResourceId, String> {
        let found = self.state.resource_known_as(self.cluster, name).ok_or_else(|| self.why_unknown(name))?;
        Ok(if self.cluster.resources[found].name == name { found } else { self.cluster.outermost(found) })
    }

    pub fn target(&self, name: &str) -> Result<NamedResources, String> {
        match (self.resource(name), self.tags.get(name)) {
            (Ok(resource), _) => Ok(NamedResources::Resource(resource)),
            (Err(why), None) => Err(why),
            (_, Some(members)) if members.is_empty() => Err(format!("no resource belongs to {name}")),
            (_, Some(members)) => {
                members.iter().map(|member| self.resource(member)).collect::<Result<_, _>>().map(NamedResources::Tag)
            }
        }
    }

    /// The members of a set, with tags and templates spelt out.
    pub fn members(&self, set: &ResourceSet) -> Vec<Result<ResourceId, String>> {
        let spell_out = |name: &Text| match self.target(name) {
            Ok(target) => target.resources().iter().copied().map(Ok).collect(),
            Err(why) => vec![Err(why)],
        };
        set.members.iter().flat_map(spell_out).collect()
    }

    fn why_unknown(&self, name: &str) -> String {
        match self.cluster.resource_named(&format!("{name}:0")) {
            Some(instance) => {
                let holder = &self.cluster.resources[self.cluster.root(instance)].name;
                format!("{name} is inside {holder}, and the constraint must name that instead")
            }
            None => format!("there is no resource named {name}"),
        }
    }
}
