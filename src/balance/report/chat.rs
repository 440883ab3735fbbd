//! One chat completion from an OpenAI-compatible server.
//!
//! Errors are stored with the report, so they quote neither the server's address nor the key.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::http::Uri;

/// Longer responses are rejected.
const MAX_RESPONSE_BYTES: u64 = 64 << 10;
/// Maximum length of the server's message in an error, in characters.
const MAX_REASON_CHARACTERS: usize = 240;
const COMPLETIONS_PATH: &str = "/chat/completions";

/// A language model that reads reports. It only selects the test; the simulation determines the
/// verdict.
#[derive(Clone)]
pub struct ModelReader {
    /// The API's base, such as `https://example.com/v1`, or its whole `/chat/completions` address.
    pub url: String,
    /// The model's name. A server with one model needs none, even if its API requires one.
    pub model: Option<String>,
    /// The API key, sent as a bearer token.
    pub api_key: Option<String>,
    /// The timeout for all requests of one report together.
    pub timeout: Duration,
}

impl ModelReader {
    /// Creates a reader for the API at `url`, with a timeout of 30 seconds.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            model: None,
            api_key: None,
            timeout: Duration::from_secs(30),
        }
    }
}

/// Returns the text of the model's answer to `request`, or an error message.
pub(super) fn request_completion(
    reader: &ModelReader,
    mut request: Value,
) -> Result<String, String> {
    let client = Client {
        reader,
        started_at: Instant::now(),
    };
    if let Some(model) = &reader.model {
        request["model"] = json!(model);
    }
    loop {
        let response = client.send_request(COMPLETIONS_PATH, Some(&request))?;
        if response.status < 300 && response.json["error"].is_null() {
            return client.extract_content(&response.json);
        }
        let failure = client.describe_failure(&response);
        let mentions = |word: &str| {
            matches!(response.status, 400 | 404 | 422)
                && response.get_reason().to_lowercase().contains(word)
        };
        // Each retry permanently adds or removes a field, so there are at most two.
        if (mentions("response_format") || mentions("json_schema"))
            && let Some(fields) = request.as_object_mut()
            && fields.remove("response_format").is_some()
        {
            continue;
        }
        if !mentions("model") || !request["model"].is_null() {
            return Err(failure);
        }
        match &client.list_models()[..] {
            [only] => request["model"] = json!(only),
            [] => return Err(format!("{failure}; name the model to use")),
            several => {
                let names = client.sanitize_text(&several.join(", "));
                return Err(format!("{failure}; name one of its models: {names}"));
            }
        }
    }
}

struct Response {
    status: u16,
    retry_after_seconds: Option<u64>,
    body: String,
    /// `body` parsed, or null.
    json: Value,
}

impl Response {
    /// Returns the error message from the fields that common servers use.
    fn get_reason(&self) -> &str {
        let json = &self.json;
        let fields = [
            &json["error"]["message"],
            &json["error"],
            &json["message"],
            &json["detail"],
        ];
        let message = fields.into_iter().find_map(Value::as_str);
        let is_page = self.body.trim_start().starts_with('<');
        message.unwrap_or(if is_page { "" } else { &self.body })
    }
}

struct Client<'a> {
    reader: &'a ModelReader,
    /// The reader's timeout covers all requests together.
    started_at: Instant,
}

impl Client<'_> {
    /// Posts `body` to `path` under the API's base, or gets `path` if there is no body.
    fn send_request(&self, path: &str, body: Option<&Value>) -> Result<Response, String> {
        let reader = self.reader;
        let uri = build_uri(&reader.url, path).ok_or("the URL is not an http or https address")?;
        let timeout = reader.timeout.saturating_sub(self.started_at.elapsed());
        // A redirect would send a player's text to a server that was not configured.
        let mut config = ureq::Agent::config_builder()
            .timeout_global(Some(timeout))
            .http_status_as_error(false)
            .max_redirects(0);
        if matches!(uri.host(), Some("localhost" | "127.0.0.1" | "[::1]")) {
            config = config.proxy(None);
        }
        let agent: ureq::Agent = config.build().into();
        let response = match body {
            Some(body) => self
                .add_authorization(agent.post(uri))
                .content_type("application/json")
                .send(body.to_string()),
            None => self.add_authorization(agent.get(uri)).call(),
        };
        let describe = |error| describe_transport_error(error, reader.timeout);
        let mut response = response.map_err(describe)?;
        let status = response.status().as_u16();
        let retry_after = response.headers().get("retry-after");
        let retry_after_seconds = retry_after.and_then(|value| value.to_str().ok()?.parse().ok());
        let body = response.body_mut().with_config().limit(MAX_RESPONSE_BYTES);
        let bytes = match body.read_to_vec() {
            Err(error) if status < 300 => return Err(describe(error)),
            bytes => bytes.unwrap_or_default(),
        };
        Ok(Response {
            status,
            retry_after_seconds,
            json: serde_json::from_slice(&bytes).unwrap_or_default(),
            body: String::from_utf8_lossy(&bytes).into(),
        })
    }

    fn add_authorization<B>(&self, request: ureq::RequestBuilder<B>) -> ureq::RequestBuilder<B> {
        match &self.reader.api_key {
            Some(key) => request.header("Authorization", format!("Bearer {key}")),
            None => request,
        }
    }

    /// Returns the names of the server's models, or none if it does not list them.
    fn list_models(&self) -> Vec<String> {
        let response = self.send_request("/models", None);
        let list = response.map(|response| response.json).unwrap_or_default();
        let models = list["data"].as_array().into_iter().flatten();
        let ids = models.filter_map(|model| model["id"].as_str());
        ids.map(String::from).collect()
    }

    fn extract_content(&self, completion: &Value) -> Result<String, String> {
        let choice = &completion["choices"][0];
        let message = &choice["message"];
        if let Some(refusal) = message["refusal"].as_str().filter(|text| !text.is_empty()) {
            let refusal = self.sanitize_text(refusal);
            return Err(format!("the model refused to read the report: {refusal}"));
        }
        // Some reasoning models return a list of parts, in which reasoning parts have no `text`.
        let parts = message["content"].as_array().into_iter().flatten();
        let texts = parts.map(|part| &part["text"]).chain([&message["content"]]);
        let content: String = texts.filter_map(Value::as_str).collect();
        match choice["finish_reason"].as_str() {
            Some("content_filter") => Err("the server's content filter refused the report".into()),
            Some("length") if !content.trim_end().ends_with('}') => {
                Err("the answer was truncated at the token limit".into())
            }
            _ if message.is_null() => Err("the response is not a chat completion".into()),
            _ => Ok(content),
        }
    }

    fn describe_failure(&self, response: &Response) -> String {
        let summary = match (response.status, response.retry_after_seconds) {
            (429, Some(seconds)) => {
                format!("the server's rate limit was reached (status 429, retry after {seconds} s)")
            }
            (429, None) => "the server's rate limit or quota was reached (status 429)".into(),
            (status, _) => format!("the server answered with status {status}"),
        };
        // The body of a redirect contains only an address.
        match self.sanitize_text(response.get_reason()) {
            reason if reason.is_empty() || (300..400).contains(&response.status) => summary,
            reason => format!("{summary}: {reason}"),
        }
    }

    /// Truncates `text` to one line, and redacts the API key and the server's address.
    fn sanitize_text(&self, text: &str) -> String {
        let uri = build_uri(&self.reader.url, "");
        let query = uri.as_ref().and_then(Uri::query);
        let authority = uri.as_ref().and_then(|uri| Some(uri.authority()?.as_str()));
        let secrets = [self.reader.api_key.as_deref(), query, authority];
        let mut text = text.replace(char::is_control, " ");
        for secret in secrets.into_iter().flatten().filter(|s| !s.is_empty()) {
            text = text.replace(secret, "[hidden]");
        }
        let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let characters = line.trim_end_matches('.').chars();
        characters.take(MAX_REASON_CHARACTERS).collect()
    }
}

/// Returns the URI of `path` under `url`, which may be a host, an API base or the completions
/// endpoint.
fn build_uri(url: &str, path: &str) -> Option<Uri> {
    let url = url.trim();
    let (base, query) = url.split_at(url.find('?').unwrap_or(url.len()));
    let base = base.trim_end_matches('/');
    let uri: Uri = base.parse().ok()?;
    let base = match base.strip_suffix(COMPLETIONS_PATH) {
        Some(base) => base.into(),
        None if matches!(uri.path(), "" | "/") => format!("{base}/v1"),
        None => base.into(),
    };
    let is_http = matches!(uri.scheme_str(), Some("http" | "https"));
    is_http.then(|| format!("{base}{path}{query}").parse().ok())?
}

fn describe_transport_error(error: ureq::Error, timeout: Duration) -> String {
    match error {
        ureq::Error::Timeout(_) => format!("the request timed out after {timeout:?}"),
        ureq::Error::BodyExceedsLimit(limit) => format!("the response exceeds {limit} bytes"),
        ureq::Error::HostNotFound => "the host was not found".into(),
        ureq::Error::Io(error) => format!("the connection failed ({})", error.kind()),
        ureq::Error::Tls(_) | ureq::Error::Rustls(_) => "the TLS handshake failed".into(),
        _ => "the request could not be completed".into(),
    }
}
