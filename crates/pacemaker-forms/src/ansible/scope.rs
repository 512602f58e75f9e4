//! The variables and the hosts in a playbook, a variables file or an inventory.

use base::diagnostic::Diagnostic;
use base::span::Span;
use input::role::is_role_variable;
use input::value::{DataKind, MapEntry, Value, Written};
use rustc_hash::FxHashMap;

pub(super) const PRIMITIVES: &str = "ha_cluster_resource_primitives";

#[derive(Default)]
pub(super) struct Scope<'a> {
    pub variables: FxHashMap<&'a str, &'a MapEntry>,
    /// The hosts, by their names in the cluster.
    pub hosts: Vec<Written>,
    /// Where a play takes variables from another file.
    pub import: Option<Span>,
    /// Likewise, from one whose name says that it holds secrets.
    pub vault: Option<Span>,
    pub files: usize,
    /// A play's variables outrank those of the inventory.
    is_playbook: bool,
}

impl<'a> Scope<'a> {
    pub(super) fn of(document: &'a Value) -> Result<Scope<'a>, Diagnostic> {
        let mut scope = Scope { files: 1, ..Scope::default() };
        let DataKind::List(plays) = &document.kind else {
            scope.take(document);
            scope.gather(document);
            return Ok(scope);
        };
        // A play that removes the cluster is for another host, such as the quorum device's.
        for play in plays.iter().filter(|play| !removes_cluster(play)) {
            let mut own = Scope::default();
            own.gather(play);
            if let Some(second) = own.variables.get(PRIMITIVES).filter(|_| scope.lists_resources()) {
                return Err(input::two_clusters(second.key.span, "a second play lists resources here"));
            }
            if own.variables.keys().any(|name| is_role_variable(name)) || scope.hosts.is_empty() {
                own.hosts = play_hosts(play.get("hosts"));
            }
            scope.is_playbook = true;
            scope.add(own);
        }
        Ok(scope)
    }

    pub(super) fn merge<'b>(scopes: impl Iterator<Item = &'b Scope<'a>>) -> Scope<'a>
    where
        'a: 'b,
    {
        let mut scopes: Vec<&Scope<'a>> = scopes.collect();
        scopes.sort_by_key(|scope| scope.is_playbook);
        let mut merged = Scope::default();
        // An inventory knows the nodes' names in the cluster, and a play only those of the hosts.
        let with_hosts = scopes.iter().find(|scope| !scope.hosts.is_empty());
        merged.hosts = with_hosts.map(|scope| scope.hosts.clone()).unwrap_or_default();
        for scope in scopes {
            merged.variables.extend(&scope.variables);
            merged.vault = merged.vault.or(scope.vault);
            (merged.import, merged.files) = (merged.import.or(scope.import), merged.files + scope.files);
        }
        merged
    }

    /// Takes in a later play.
    fn add(&mut self, play: Scope<'a>) {
        self.variables.extend(play.variables);
        self.import = self.import.or(play.import);
        self.vault = self.vault.or(play.vault);
        if self.hosts.is_empty() {
            self.hosts = play.hosts;
        }
    }

    pub(super) fn lists_resources(&self) -> bool {
        self.variables.contains_key(PRIMITIVES)
    }

    fn take(&mut self, map: &'a Value) {
        self.variables.extend(map.entries().iter().map(|entry| (entry.key.text.as_str(), entry)));
    }

    /// Variables stand under `vars`, in `set_fact`, or beside the name of a role.
    fn gather(&mut self, value: &'a Value) {
        if let DataKind::List(items) = &value.kind {
            for item in items {
                self.gather(item);
            }
        }
        if value.entries().iter().any(|entry| is_role_variable(&entry.key.text)) {
            self.take(value);
        }
        for MapEntry { key, value } in value.entries() {
            match key.text.trim_start_matches("ansible.builtin.") {
                "vars" | "set_fact" => self.take(value),
                "vars_files" | "include_vars" if names_only_vaults(value) => self.vault = Some(key.span),
                "vars_files" | "include_vars" => self.import = Some(key.span),
                "hosts" => self.take_hosts(value),
                name if is_role_variable(name) => {}
                _ => self.gather(value),
            }
        }
    }

    fn take_hosts(&mut self, hosts: &'a Value) {
        for host in hosts.entries().iter().filter(|host| !removes_cluster(&host.value)) {
            let name = host.value.get("ha_cluster").get("node_name");
            self.hosts.push(name.as_text().map_or_else(|| host.key.clone(), |text| Written::new(text, name.span)));
        }
    }
}

fn names_only_vaults(files: &Value) -> bool {
    let files = if let DataKind::List(items) = &files.kind { &items[..] } else { std::slice::from_ref(files) };
    let is_vault = |path: &str| ["vault", "secret", "password"].iter().any(|word| path.contains(word));
    files.iter().all(|file| file.as_text().is_some_and(is_vault))
}

fn removes_cluster(holder: &Value) -> bool {
    [holder, holder.get("vars")].iter().any(|variables| {
        let present = variables.get("ha_cluster_cluster_present");
        matches!(present.kind, DataKind::Bool(false)) || present.as_text() == Some("no")
    })
}

/// One name may be that of a group, and so may a pattern's parts.
fn play_hosts(hosts: &Value) -> Vec<Written> {
    let lists = if let DataKind::List(items) = &hosts.kind { &items[..] } else { std::slice::from_ref(hosts) };
    let texts = lists.iter().filter_map(|list| Some((list.as_text()?, list.span)));
    let names = texts.flat_map(|(text, span)| text.split([' ', ',', ':']).map(move |name| Written::new(name, span)));
    let names: Vec<Written> = names.filter(|name| !name.text.is_empty()).collect();
    let is_plain = |name: &Written| name.text.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
    if names.len() > 1 && names.iter().all(is_plain) { names } else { Vec::new() }
}
