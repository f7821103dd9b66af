//! One request in `genai`'s terms, and the reading of its stream.

use super::ModelPatience;
use super::trouble::Trouble;
use flow_core::limits::MAX_VALUE_BYTES;
use flow_core::run::{Choice, Json, Message, Reply, Request, Variables};
use futures_util::StreamExt;
use genai::adapter::AdapterKind;
use genai::chat::{ChatMessage, ChatRequest, ChatStreamEvent, ChatStreamResponse, StopReason, StreamEnd};
use genai::chat::{Tool, ToolCall, ToolResponse};
use tokio::time::{Instant, timeout_at};

/// A reply may take so many times as long as the wait for its first word.
const WHOLE_REPLY: u32 = 10;

pub fn messages(ours: &[Message]) -> Vec<ChatMessage> {
    let mut messages = Vec::new();
    for (index, message) in ours.iter().enumerate() {
        match message {
            Message::System(text) => messages.push(ChatMessage::system(text.as_str())),
            Message::Visitor(text) => messages.push(ChatMessage::user(text.as_str())),
            Message::Agent(text) => messages.push(ChatMessage::assistant(text.as_str())),
            Message::Tool { name, args, result } => {
                // Mistral takes only nine letters and digits.
                let call_id = format!("call{index:05}");
                let call = ToolCall {
                    call_id,
                    fn_name: name.clone(),
                    fn_arguments: args.clone().into(),
                    thought_signatures: None,
                };
                let response = ToolResponse::from_tool_call(&call, result);
                messages.extend([ChatMessage::from(vec![call]), ChatMessage::from(response)]);
            }
        }
    }
    messages
}

pub fn chat_request(request: &Request<'_>) -> ChatRequest {
    let tools = request.tools.iter().map(|tool| {
        Tool::new(tool.name.as_str()).with_description(&tool.description).with_schema(tool.parameters.clone())
    });
    let chat = ChatRequest::new(messages(&request.messages));
    if request.tools.is_empty() { chat } else { chat.with_tools(tools) }
}

/// The request is sent when the stream is first read.
pub async fn read(
    ChatStreamResponse { mut stream, model_iden }: ChatStreamResponse,
    patience: ModelPatience,
    mut on_words: impl FnMut(&str),
) -> Result<Reply, Trouble> {
    let mut due = Instant::now() + patience.first_word;
    let last_moment = Instant::now() + patience.first_word * WHOLE_REPLY;
    let (mut text, mut has_begun) = (String::new(), false);
    loop {
        let event = match timeout_at(due, stream.next()).await {
            Ok(Some(event)) => event?,
            Ok(None) => return Err(if has_begun { Trouble::CutOff } else { Trouble::Unreadable }),
            Err(_) if has_begun => return Err(Trouble::Stalled(patience.next_word)),
            Err(_) => return Err(Trouble::Silent(patience.first_word)),
        };
        let size = match event {
            ChatStreamEvent::Start | ChatStreamEvent::Heartbeat => continue,
            ChatStreamEvent::End(end) => return finished(text, end, model_iden.adapter_kind),
            ChatStreamEvent::Chunk(chunk) => {
                let words = if text.is_empty() { chunk.content.trim_start() } else { &chunk.content };
                if !words.is_empty() {
                    on_words(words);
                }
                text += words;
                text.len()
            }
            ChatStreamEvent::ToolCallChunk(chunk) => chunk.tool_call.fn_arguments.as_str().map_or(0, str::len),
            ChatStreamEvent::ReasoningChunk(_) | ChatStreamEvent::ThoughtSignatureChunk(_) => 0,
        };
        if size > MAX_VALUE_BYTES || Instant::now() > last_moment {
            return Err(Trouble::Endless);
        }
        (has_begun, due) = (true, Instant::now() + patience.next_word);
    }
}

fn finished(text: String, end: StreamEnd, wire: AdapterKind) -> Result<Reply, Trouble> {
    match end.captured_stop_reason {
        Some(StopReason::MaxTokens(_)) => return Err(Trouble::Endless),
        Some(StopReason::ContentFilter(_)) => return Err(Trouble::Filtered),
        // Its adapter reports an end even where the connection was lost.
        None if wire == AdapterKind::Ollama => return Err(Trouble::CutOff),
        _ => {}
    }
    let calls = end.captured_into_tool_calls().unwrap_or_default().into_iter().map(choice);
    Ok(Reply { text, calls: calls.collect::<Result<_, _>>()? })
}

fn choice(call: ToolCall) -> Result<Choice, Trouble> {
    let values = match call.fn_arguments {
        Json::Object(values) => values,
        Json::Null => Variables::new(),
        Json::String(text) if text.trim().is_empty() => Variables::new(),
        Json::String(text) => serde_json::from_str(&text).map_err(|_| Trouble::BadArguments)?,
        _ => return Err(Trouble::BadArguments),
    };
    Ok(Choice { id: call.fn_name, values })
}
