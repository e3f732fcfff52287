//! The MCP server on standard input and output.

mod arguments;
mod catalog;
mod review;
mod stdio;

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use shared::limits::RESULT_PAGE_BYTES;
use shared::wire::{Action, Answer, Command, Opening, Tag};
use shared::{Fault, VERSION};

use crate::link::{Link, Receipt, unexpected_answer};
use crate::{SERVER_NAME, wording};
use arguments::Arguments;
pub use catalog::ToolSet;
use review::Reviews;
use stdio::{Events, Stdio};

/// How long the calls under way may take once the input has ended.
const LAST_CALLS: Duration = Duration::from_millis(1_500);

pub async fn serve(set: ToolSet) -> anyhow::Result<()> {
    let link = Link::open();
    let events = Arc::new(Events::default());
    let transport = Stdio::new(link.clone(), events.clone());
    let reviews = Reviews::new(link.clone(), events.clone());
    let server = Server { set, tools: set.tools()?, link, reviews, events: events.clone() };
    let served = async {
        match server.serve(transport).await {
            Ok(running) => running.waiting().await.map(drop)?,
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    };
    let overdue = async {
        events.input_ended().await;
        tokio::time::sleep(LAST_CALLS).await;
    };
    tokio::select! {
        outcome = served => outcome,
        () = overdue => Ok(()),
    }
}

struct Server {
    set: ToolSet,
    tools: Vec<Tool>,
    link: Link,
    reviews: Reviews,
    events: Arc<Events>,
}

type Context = RequestContext<RoleServer>;

/// A tool's text, and the receipt for any feedback in it.
type Output = (String, Option<Receipt>);

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(SERVER_NAME, VERSION))
            .with_instructions(self.set.instructions())
    }

    async fn list_tools(
        &self,
        _request: Option<PaginatedRequestParams>,
        _context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let name = &*request.name;
        if !self.tools.iter().any(|tool| tool.name == name) {
            return Err(ErrorData::invalid_params(format!("Unknown tool: {name}"), None));
        }
        let arguments = Arguments(request.arguments.unwrap_or_default());
        let outcome = context.ct.run_until_cancelled(self.call(name, &arguments, &context)).await;
        let result = match outcome.unwrap_or_else(|| Err(Fault::failed("Cancelled."))) {
            Ok((text, receipt)) => {
                if let Some(receipt) = receipt {
                    self.events.on_delivery(context.id.clone(), receipt);
                }
                CallToolResult::success(vec![ContentBlock::text(text)])
            }
            Err(Fault { mut message, .. }) => {
                // An error may quote an argument of any size.
                if message.len() > RESULT_PAGE_BYTES {
                    message.replace_range(message.floor_char_boundary(RESULT_PAGE_BYTES).., "…");
                }
                CallToolResult::error(vec![ContentBlock::text(message)])
            }
        };
        Ok(result.into())
    }
}

impl Server {
    async fn call(
        &self,
        tool: &str,
        given: &Arguments,
        context: &Context,
    ) -> Result<Output, Fault> {
        let path = given.path()?;
        self.events.deliveries_recorded().await;
        let text = match tool {
            "review_markdown" => return self.reviews.review(&path, given, context).await,
            "get_feedback" => return self.reviews.feedback(&path, given.page()?).await,
            "scope_markdown" => {
                let scope = Command::Scope { path, open: Opening::OnWrite };
                wording::previewing(&self.link.preview(scope).await?)
            }
            "get_md_contents" => {
                let page = given.page()?;
                wording::contents_page(&self.link.text(&path, Action::Contents).await?, page)?
            }
            _ => match self.link.act(&path, writing_action(tool, given)?).await? {
                Answer::Thread { id } if tool == "write_comment" => {
                    format!("Started thread [{id}].")
                }
                Answer::Thread { id } => format!("Replied to thread [{id}]."),
                Answer::Proposed { changes } => {
                    let changes = wording::counted(changes, "tracked change");
                    format!("Proposed {changes} for the user to accept or reject.")
                }
                _ => return Err(unexpected_answer()),
            },
        };
        Ok((text, None))
    }
}

fn writing_action(tool: &str, given: &Arguments) -> Result<Action, Fault> {
    Ok(match tool {
        "reply_to_comment" => Action::Reply {
            thread: given.required("thread_id")?,
            comment: given.required("reply_text")?,
            addressed: given.optional("addressed")?.unwrap_or(false),
            draft: None,
        },
        "write_comment" => Action::CommentOnMatch {
            search: given.required("search_string")?,
            comment: given.required("comment_text")?,
            tag: given.optional("tag")?.unwrap_or(Tag::Question),
            in_file: given.optional("in_file")?,
        },
        "request_changes" => Action::Propose { edits: vec![given.replacement()?] },
        "replace_multiple" => Action::Propose { edits: given.edits()? },
        "replace_all" => Action::ProposeAll { edit: given.replacement()? },
        _ => return Err(Fault::invalid(format!("Unknown tool: {tool}"))),
    })
}
