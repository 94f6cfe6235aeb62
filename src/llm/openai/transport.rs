//! The HTTP under async-openai, where a response's status and headers can still be seen.

use std::time::Duration;

use anyhow::{Context, Result};
use async_openai::error::OpenAIError;
use async_openai::middleware::HttpRequestFactory;
use reqwest::{Client, Response, StatusCode, redirect};
use serde_json::Value;

use super::Endpoint;
use super::failure::{CHECK_ADDRESS, Failure};

/// It follows no redirect, which could take the key elsewhere.
pub fn client(endpoint: &Endpoint) -> Result<Client> {
    let builder = Client::builder().connect_timeout(Duration::from_secs(10)).redirect(redirect::Policy::none());
    // A proxy cannot reach this machine's own server, and has no need to see its prompts.
    Ok(if endpoint.is_on_this_machine() { builder.no_proxy() } else { builder }.build()?)
}

pub async fn send(http: Client, request: HttpRequestFactory, keyless: bool) -> Result<Response, OpenAIError> {
    let mut request = request.build().await?;
    if keyless {
        request.headers_mut().remove("authorization");
    }
    let exchange = async {
        let response = http.execute(request).await?;
        let kind = response.headers().get("content-type").and_then(|value| value.to_str().ok()).unwrap_or_default();
        if !response.status().is_success() || kind.contains("html") {
            Err(Failure::from_response(response).await)
        } else if kind.contains("application/json") {
            as_stream(response).await
        } else {
            Ok(response)
        }
    };
    exchange.await.map_err(|failure| OpenAIError::Boxed(Box::new(failure)))
}

/// Some servers ignore `stream` and answer all at once, and some stream under the wrong type.
async fn as_stream(response: Response) -> Result<Response, Failure> {
    let bytes = crate::base::network::body(response).await.map_err(|_| Failure::passing("broke off"))?;
    let body = String::from_utf8_lossy(&bytes);
    let events = match serde_json::from_str::<Value>(&body) {
        Ok(whole) if whole["choices"].is_array() || !whole["error"].is_null() => format!("data: {whole}\n\n"),
        Err(_) if body.trim_start().starts_with("data:") => body.into_owned(),
        _ => return Err(Failure::of(StatusCode::OK, None, &body)),
    };
    Ok(http::Response::new(events).into())
}

pub async fn first_model(http: &Client, endpoint: &Endpoint) -> Result<String> {
    let mut request = http.get(format!("{}/models", endpoint.base())).timeout(Duration::from_secs(20));
    if !endpoint.key.is_empty() {
        request = request.bearer_auth(&endpoint.key);
    }
    let response = request.send().await.map_err(|error| endpoint.explain(&error.into()))?;
    if matches!(response.status().as_u16(), 401 | 403) {
        return Err(endpoint.explain(&Failure::from_response(response).await));
    }
    let list: Value = response.json().await.unwrap_or_default();
    let id = list["data"][0]["id"].as_str().map(str::to_owned);
    id.with_context(|| format!("{} lists no models. Name one with --model. {CHECK_ADDRESS}", endpoint.host()))
}
