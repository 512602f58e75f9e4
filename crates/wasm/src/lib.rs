//! The engine's session, for JavaScript. Every method converts its arguments, asks the engine, and converts the answer.
//!
//! A refusal is thrown as an `Error` named `Refusal`, with the engine's `findings`. Any other exception is a crash,
//! after which the module should be loaded anew.

mod archive;
mod requirements;
#[cfg(all(test, target_arch = "wasm32"))]
mod tests;

use js_sys::{Array, Reflect, Uint8Array};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use whynode_engine::report::{Aftermath, Change, Conclusion, Doubt, File, Options, Problems, Refusal, TableQuery};

pub use self::archive::Archive;

#[wasm_bindgen(typescript_custom_section)]
const REPORT: &str = include_str!("../report.ts");

#[wasm_bindgen(typescript_custom_section)]
const INPUT_FILE: &str = "export type InputFile = { name: string, content: string | Uint8Array };";

type Answer<T = JsValue> = Result<T, JsValue>;

/// A panic would reach JavaScript as a bare "unreachable", so its message is thrown first.
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

/// A cluster, read from its files. Call `free` when done with it.
#[wasm_bindgen]
pub struct Session(whynode_engine::Session);

#[wasm_bindgen]
impl Session {
    /// Reads the files, which are recognised by their content. `options.now` defaults to the present.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "InputFile[]")] files: &Array,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<Options>")] options: JsValue,
    ) -> Answer<Session> {
        let mut options: Options = optional(options)?;
        options.now.get_or_insert_with(|| (js_sys::Date::now() / 1000.0) as i64);
        whynode_engine::Session::open(input_files(files)?, &options).map(Session).map_err(thrown)
    }

    /// Replaces the what-ifs in effect. If they are refused, the earlier ones stay.
    #[wasm_bindgen(js_name = whatIf)]
    pub fn what_if(&mut self, #[wasm_bindgen(unchecked_param_type = "Change[]")] changes: JsValue) -> Answer<()> {
        self.0.what_if(&request::<Vec<Change>>(changes)?).map_err(thrown)
    }

    #[wasm_bindgen(unchecked_return_type = "Summary")]
    pub fn summary(&self) -> Answer {
        answer(self.0.summary())
    }

    #[wasm_bindgen(unchecked_return_type = "Inventory")]
    pub fn inventory(&self) -> Answer {
        answer(self.0.inventory())
    }

    /// A table, or a part of one.
    #[wasm_bindgen(unchecked_return_type = "Table")]
    pub fn table(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<TableQuery>")] query: JsValue,
    ) -> Answer {
        answer(self.0.table(&optional(query)?))
    }

    /// The steps of a cell of the placement table, by its row's key and its column's name.
    #[wasm_bindgen(unchecked_return_type = "Steps")]
    pub fn steps(&self, row: &str, column: &str) -> Answer {
        answer(self.0.steps(row, column))
    }

    /// Why a resource or service is where it is, or why it is or is not on a node.
    #[wasm_bindgen(unchecked_return_type = "Explanation")]
    pub fn explain(&self, name: &str, node: Option<String>) -> Answer {
        answer(self.0.explain(name, node.as_deref()))
    }

    /// Every problem, from reading the input and from checking the configuration.
    #[wasm_bindgen(unchecked_return_type = "Finding[]")]
    pub fn check(&self) -> Answer {
        answer(self.0.check())
    }

    /// The same, under a headline that counts them.
    #[wasm_bindgen(unchecked_return_type = "Problems")]
    pub fn problems(&self) -> Answer {
        answer(self.0.check().map(Problems::of))
    }

    /// The row and column of the placement table that a place in a file is about.
    #[wasm_bindgen(unchecked_return_type = "Target")]
    pub fn locate(&self, file: usize, offset: usize) -> Answer {
        answer(self.0.locate(file, offset))
    }

    /// Swarm: the nodes before any what-if, as `docker node inspect` would print them.
    #[wasm_bindgen(js_name = inspectedNodes)]
    pub fn inspected_nodes(&self) -> Answer<String> {
        self.0.inspected_nodes().map_err(thrown)
    }

    /// The names and keys that an editor of these files can offer.
    #[wasm_bindgen(unchecked_return_type = "Completion[]")]
    pub fn completions(&self) -> Answer {
        answer(self.0.completions())
    }

    /// A report as text. By default its table is the whole placement table.
    pub fn export(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Format")] format: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<TableQuery>")] query: JsValue,
    ) -> Answer<String> {
        let query = if query.is_null_or_undefined() { TableQuery::whole() } else { request(query)? };
        self.0.export(request(format)?, &query).map_err(thrown)
    }

    /// The what-ifs that suit a resource or service, a node, both together, or with neither the whole cluster.
    #[wasm_bindgen(unchecked_return_type = "Offer[]")]
    pub fn offers(&self, name: Option<String>, node: Option<String>) -> Answer {
        answer(self.0.offers(name.as_deref(), node.as_deref()))
    }

    /// The what-ifs in effect, as commands and as edited files.
    #[wasm_bindgen(unchecked_return_type = "Takeaway")]
    pub fn takeaway(&self) -> Answer {
        answer(self.0.takeaway())
    }

    /// The smallest sets of changes that put a resource or service on a node.
    #[wasm_bindgen(unchecked_return_type = "Fixes")]
    pub fn fixes(&self, name: &str, node: &str) -> Answer {
        answer(self.0.fixes(name, node))
    }

    /// The failures to try; `aftermath` tries one.
    #[wasm_bindgen(unchecked_return_type = "Sweep")]
    pub fn sweep(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<SweepOptions>")] options: JsValue,
    ) -> Answer {
        answer(self.0.sweep(&optional(options)?))
    }

    #[wasm_bindgen(unchecked_return_type = "Aftermath")]
    pub fn aftermath(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Scenario")] scenario: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<SweepOptions>")] options: JsValue,
    ) -> Answer {
        answer(self.0.aftermath(&request(scenario)?, &optional(options)?))
    }

    /// Pacemaker: the lines of `crm_simulate -sSQ`.
    pub fn scores(&self) -> Answer<String> {
        self.0.scores().map_err(thrown)
    }

    /// Pacemaker: what the cluster will do.
    #[wasm_bindgen(unchecked_return_type = "Plan")]
    pub fn plan(&self) -> Answer {
        answer(self.0.plan())
    }

    /// Swarm: a service's rolling update, step by step. Without a name, the first that stalls or else is updated.
    #[wasm_bindgen(unchecked_return_type = "Rollout")]
    pub fn rollout(&self, service: Option<String>) -> Answer {
        answer(self.0.rollout(service.as_deref()))
    }

    /// Pacemaker: the colocations and orderings around a resource, or all of them.
    #[wasm_bindgen(unchecked_return_type = "Graph")]
    pub fn graph(&self, name: Option<String>) -> Answer {
        answer(self.0.graph(name.as_deref()))
    }

    /// Pacemaker: when the passing of time will change a placement.
    #[wasm_bindgen(unchecked_return_type = "Timeline")]
    pub fn timeline(&self) -> Answer {
        answer(self.0.timeline())
    }

    /// Pacemaker: what changed from each CIB among the files to the next; or only where that moved one resource.
    #[wasm_bindgen(unchecked_return_type = "History")]
    pub fn history(&self, resource: Option<String>) -> Answer {
        answer(self.0.history(resource.as_deref()))
    }

    /// Pacemaker: our scores and our plan against the `crm_simulate -s` output among the files.
    #[wasm_bindgen(unchecked_return_type = "Verification")]
    pub fn verify(&self) -> Answer {
        answer(self.0.verify())
    }

    /// Pacemaker: what another release would refuse, drop or read otherwise, and what that would move.
    #[wasm_bindgen(unchecked_return_type = "Upgrade")]
    pub fn upgrade(&self, #[wasm_bindgen(unchecked_param_type = "Release")] to: JsValue) -> Answer {
        answer(self.0.upgrade(request(to)?))
    }

    /// Swarm: the placement of every service, as the JSON of `whynode place`.
    #[wasm_bindgen(unchecked_return_type = "DryRun")]
    pub fn placement(&self) -> Answer {
        answer(self.0.placement())
    }
}

/// A file's text, unpacked and decoded. It is the text that places point into.
#[wasm_bindgen]
pub fn decode(bytes: Vec<u8>) -> Answer<String> {
    whynode_engine::decode(bytes).map_err(thrown)
}

/// What a text holds, judged by itself.
#[wasm_bindgen(unchecked_return_type = "Content")]
pub fn recognise(text: &str) -> Answer {
    published(&whynode_engine::recognise(text))
}

/// What the failures of a sweep come to. `services` is the number of the sweep's services, and `doubt` the summary's.
#[wasm_bindgen(unchecked_return_type = "Conclusion")]
pub fn conclude(
    services: usize,
    #[wasm_bindgen(unchecked_param_type = "Aftermath[]")] failures: JsValue,
    #[wasm_bindgen(unchecked_optional_param_type = "Doubt | null")] doubt: JsValue,
) -> Answer {
    let doubt: Option<Doubt> = optional(doubt)?;
    published(&Conclusion::of(services, &request::<Vec<Aftermath>>(failures)?).under(doubt.as_ref()))
}

/// What should become of the `held` texts of an editor when the `arriving` ones are pasted or opened.
#[wasm_bindgen(unchecked_return_type = "Reception")]
pub fn receive(
    #[wasm_bindgen(unchecked_param_type = "InputFile[]")] held: &Array,
    #[wasm_bindgen(unchecked_param_type = "InputFile[]")] arriving: &Array,
) -> Answer {
    published(&whynode_engine::receive(input_files(held)?, input_files(arriving)?))
}

/// The files without their secrets.
#[wasm_bindgen(unchecked_return_type = "Redaction")]
pub fn redact(
    #[wasm_bindgen(unchecked_param_type = "InputFile[]")] files: &Array,
    #[wasm_bindgen(unchecked_optional_param_type = "Partial<RedactOptions>")] options: JsValue,
) -> Answer {
    answer(whynode_engine::redact(input_files(files)?, &optional(options)?))
}

fn input_files(files: &Array) -> Answer<Vec<File>> {
    let input_file = |file: JsValue| {
        let name = Reflect::get(&file, &"name".into())?.as_string().unwrap_or_default();
        Ok(File::new(name, bytes(&Reflect::get(&file, &"content".into())?)?))
    };
    files.iter().map(input_file).collect()
}

fn bytes(content: &JsValue) -> Answer<Vec<u8>> {
    let text = content.as_string().map(String::into_bytes);
    let bytes = text.or_else(|| content.dyn_ref().map(Uint8Array::to_vec));
    bytes.ok_or_else(|| js_sys::TypeError::new("a file's content must be a string or a Uint8Array").into())
}

fn request<T: DeserializeOwned>(value: JsValue) -> Answer<T> {
    Ok(serde_wasm_bindgen::from_value(value)?)
}

fn optional<T: DeserializeOwned + Default>(value: JsValue) -> Answer<T> {
    if value.is_null_or_undefined() { Ok(T::default()) } else { request(value) }
}

/// Answers cross as JSON text, which the host parses faster than we can build objects one call at a time.
fn published<T: Serialize>(value: &T) -> Answer {
    js_sys::JSON::parse(&serde_json::to_string(value).map_err(JsError::from)?)
}

fn answer<T: Serialize>(result: Result<T, Refusal>) -> Answer {
    published(&result.map_err(thrown)?)
}

fn thrown(refusal: Refusal) -> JsValue {
    let error = js_sys::Error::new(&refusal.to_string());
    error.set_name("Refusal");
    let set = |key: &str, value: Answer| Reflect::set(&error, &key.into(), &value?);
    match set("findings", published(&refusal.findings)).and(set("variables", published(&refusal.variables))) {
        Ok(_) => error.into(),
        Err(failure) => failure,
    }
}
