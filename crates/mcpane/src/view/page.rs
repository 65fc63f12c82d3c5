//! A page of the kit as a view.

use mcpane_ui::__private::{self as kit, Signature};
use mcpane_ui::Page;
use serde_json::Value;

use crate::{Generator, RUNTIME, ToolInfo};

pub(crate) fn signature(tool: &ToolInfo) -> Signature<'_> {
    Signature {
        name: &tool.name,
        input_schema: &tool.input_schema,
        output_schema: tool.output_schema.as_ref(),
        read_only: tool.read_only,
        destructive: tool.destructive,
        visible_to_app: tool.visible_to_app,
        visible_to_model: tool.visible_to_model,
    }
}

impl Generator for Page {
    fn name(&self) -> String {
        kit::name(self).into()
    }

    fn html(&self, shown: &[&ToolInfo], all: &[ToolInfo]) -> Result<String, Vec<String>> {
        let [shown, all]: [Vec<_>; 2] =
            [shown.iter().copied().map(signature).collect(), all.iter().map(signature).collect()];
        let Some((tool, others)) = shown.split_first() else {
            return Err(vec!["no tool shows it".into()]);
        };
        kit::View::new(self, *tool, others, &all).html(RUNTIME)
    }

    fn text(&self, tool: &ToolInfo, data: &Value) -> Option<String> {
        // Start-up has reported the problems, and no call of another tool shows in text.
        Some(kit::View::new(self, signature(tool), &[], &[]).text(data).0)
    }

    fn as_page(&self) -> Option<&Page> {
        Some(self)
    }
}
