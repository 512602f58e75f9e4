//! Requirements, for JavaScript.

use std::ops::ControlFlow;

use js_sys::Function;
use wasm_bindgen::prelude::*;
use whynode_engine::report::TestProgress;

use crate::{Answer, Session, answer, optional, published, request, thrown};

#[wasm_bindgen]
impl Session {
    /// Whether each requirement holds after every sequence of a few events. The search is cancelled if `onProgress`
    /// returns false.
    #[wasm_bindgen(unchecked_return_type = "TestReport")]
    pub fn test(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<TestOptions>")] options: JsValue,
        #[wasm_bindgen(js_name = onProgress, unchecked_optional_param_type = "(progress: TestProgress) => unknown")]
        on_progress: JsValue,
    ) -> Answer {
        answer(self.0.test(&optional(options)?, &mut observer(on_progress)))
    }

    /// The requirements that pass such a test today, as the text of a file.
    pub fn suggest(
        &self,
        #[wasm_bindgen(unchecked_optional_param_type = "Partial<TestOptions>")] options: JsValue,
        #[wasm_bindgen(js_name = onProgress, unchecked_optional_param_type = "(progress: TestProgress) => unknown")]
        on_progress: JsValue,
    ) -> Answer<String> {
        self.0.suggest(&optional(options)?, &mut observer(on_progress)).map_err(thrown)
    }

    /// For each line of requirements, why `test` would refuse it, if it would.
    #[wasm_bindgen(unchecked_return_type = "(Finding | null)[]")]
    pub fn vet(&self, #[wasm_bindgen(unchecked_param_type = "string[]")] lines: JsValue) -> Answer {
        answer(self.0.vet(&request::<Vec<String>>(lines)?))
    }
}

fn observer(callback: JsValue) -> impl FnMut(TestProgress) -> ControlFlow<()> {
    let callback = callback.dyn_into::<Function>().ok();
    move |progress| {
        let reply = callback.as_ref().map(|callback| callback.call1(&JsValue::NULL, &published(&progress)?));
        if reply == Some(Ok(JsValue::FALSE)) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
