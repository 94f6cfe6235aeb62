//! The log's line for each call to a chat model. It holds counts and times, and none of the prompt or the reply.

use std::time::Instant;

use anyhow::Result;

use super::{Reply, Request, TooLong};
use crate::base::log::Cause;

pub async fn logged(
    provider: &'static str,
    request: &Request,
    call: impl Future<Output = Result<Reply>>,
) -> Result<Reply> {
    let began = Instant::now();
    let outcome = call.await;
    let took = began.elapsed();

    let priority = request.priority;
    match &outcome {
        Ok(reply) => {
            let Reply { tokens_read, tokens_written, read_in_part, .. } = reply;
            tracing::info!(
                provider, %priority, ?took, tokens_read, tokens_written, read_in_part,
                "a call was answered"
            );
        }
        Err(error) if error.is::<TooLong>() => tracing::warn!(provider, %priority, ?took, "a prompt was too long"),
        Err(error) => tracing::warn!(provider, %priority, ?took, cause = %Cause(error), "a call failed"),
    }
    outcome
}
