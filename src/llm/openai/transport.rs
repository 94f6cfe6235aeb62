//! The HTTP under async-openai, where a response's status and headers can still be seen.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use reqwest::{Client, Request, Response, StatusCode, header, redirect};
use secrecy::ExposeSecret;
use serde_json::Value;
use url::Position;

use super::Endpoint;
use super::failure::{CHECK_ADDRESS, Failure};
use crate::base::log::Logged;
use crate::base::network;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MODEL_LIST_TIMEOUT: Duration = Duration::from_secs(20);
/// In the names of models that only embed or rank. Ollama lists its newest first, whatever that is.
const NOT_FOR_CHAT: [&str; 4] = ["embed", "rerank", "minilm", "bge-"];

/// It follows no redirect, which could take the key elsewhere.
pub fn client(endpoint: &Endpoint) -> Result<Client> {
    let mut builder = Client::builder().connect_timeout(CONNECT_TIMEOUT).redirect(redirect::Policy::none());
    // A proxy cannot reach this machine's own server, and has no need to see its prompts.
    if endpoint.is_on_this_machine() {
        builder = builder.no_proxy();
    }
    Ok(builder.build()?)
}

pub async fn send(http: Client, request: HttpRequestFactory, endpoint: Endpoint) -> Result<Response, OpenAIError> {
    let mut request = request.build().await?;
    request.url_mut().set_query(endpoint.base_url.query());
    if endpoint.key.is_empty() {
        request.headers_mut().remove(header::AUTHORIZATION);
    }
    open_stream(&http, request).await.map_err(|failure| OpenAIError::Boxed(Box::new(failure)))
}

async fn open_stream(http: &Client, request: Request) -> Result<Response, Failure> {
    let bytes_sent = request.body().and_then(reqwest::Body::as_bytes).map(<[u8]>::len);
    let began = Instant::now();
    let response = http.execute(request).await?;
    let status = response.status();
    tracing::debug!(status = status.as_u16(), bytes_sent, took = ?began.elapsed(), "the server began to answer");

    let kind = response.headers().get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok()).unwrap_or_default();
    if !status.is_success() || kind.contains("html") {
        Err(Failure::from_response(response).await)
    } else if kind.contains("application/json") {
        as_stream(response).await
    } else {
        Ok(response)
    }
}

/// Some servers ignore `stream` and answer all at once, and some stream under the wrong type.
async fn as_stream(response: Response) -> Result<Response, Failure> {
    let bytes = network::body(response).await.map_err(|_| Failure::passing("broke off"))?;
    let body = String::from_utf8_lossy(&bytes);
    let events = match serde_json::from_str::<Value>(&body) {
        Ok(whole) if whole["choices"].is_array() || !whole["error"].is_null() => format!("data: {whole}\n\n"),
        Err(_) if body.trim_start().starts_with("data:") => body.into_owned(),
        _ => return Err(Failure::of(StatusCode::OK, None, &body)),
    };
    Ok(http::Response::new(events).into())
}

pub async fn first_model(http: &Client, endpoint: &Endpoint) -> Result<String> {
    let mut request = http
        .get(format!("{}/models{}", endpoint.base(), &endpoint.base_url[Position::AfterPath..]))
        .timeout(MODEL_LIST_TIMEOUT);
    if !endpoint.key.is_empty() {
        request = request.bearer_auth(endpoint.key.expose_secret());
    }

    let began = Instant::now();
    let response = request.send().await;
    let status = response.as_ref().ok().map(|response| response.status().as_u16());
    tracing::info!(status, took = ?began.elapsed(), "asked the server for its models");

    let response = response.map_err(|error| endpoint.explain(&error.into()))?;
    // A server with no list at all may still answer to a model's name.
    let has_no_list = matches!(response.status(), StatusCode::NOT_FOUND | StatusCode::METHOD_NOT_ALLOWED);
    if !response.status().is_success() && !has_no_list {
        return Err(endpoint.explain(&Failure::from_response(response).await));
    }
    let list: Value = response.json().await.or_log("read the server's list of models").unwrap_or_default();
    let mut ids = list["data"].as_array().into_iter().flatten().filter_map(|model| model["id"].as_str());
    let id = ids.find(|id| !NOT_FOR_CHAT.iter().any(|mark| id.to_lowercase().contains(mark))).map(str::to_owned);
    id.with_context(|| format!("{} lists no models for chat. Name one with --model. {CHECK_ADDRESS}", endpoint.host()))
}
