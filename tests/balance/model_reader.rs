//! The language-model reader, against a mock server on loopback.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use bevy_fray::balance::report::{Claim, ModelReader, ReadBy, Reading};
use serde_json::{Value, json};

use crate::reader::{create_sender, format_test, load_choices};

const TEXT: &str = "I lose to the summoner";
const BUILT_IN: &str = "elf player:summoner 400 none full";

/// A request's head in lower case, and its body.
type Request = (String, Value);

/// Serves one request for each of `responses`, and returns them. For `None` it never answers.
fn serve_responses(responses: Vec<Option<String>>) -> (ModelReader, JoinHandle<Vec<Request>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let reader = ModelReader::new(format!("http://{}/v1/", listener.local_addr().unwrap()));
    let serve_one = move |response: Option<String>| {
        let mut stream = BufReader::new(listener.accept().unwrap().0);
        let mut head = String::new();
        while stream.read_line(&mut head).unwrap() > 2 {}
        let head = head.to_lowercase();
        let length = head
            .lines()
            .find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        stream.read_exact(&mut body).unwrap();
        // The reader may close the connection first.
        let _ = match response {
            Some(response) => stream.get_mut().write_all(response.as_bytes()),
            None => stream.read_to_end(&mut Vec::new()).map(drop),
        };
        (head, serde_json::from_slice(&body).unwrap_or_default())
    };
    (
        reader,
        thread::spawn(move || responses.into_iter().map(serve_one).collect()),
    )
}

fn serve_response(response: Option<String>) -> (ModelReader, JoinHandle<Vec<Request>>) {
    serve_responses(vec![response])
}

fn create_response(status: &str, body: &str) -> Option<String> {
    let length = body.len();
    Some(format!(
        "HTTP/1.1 {status}\r\nContent-Length: {length}\r\n\r\n{body}"
    ))
}

fn create_completion(content: &str) -> Option<String> {
    let body = json!({ "choices": [{ "message": { "content": content } }] });
    create_response("200 OK", &body.to_string())
}

fn create_answer(class: &str, level: u32) -> String {
    json!({ "class": class, "against": "player", "opponent": "Dark Lord", "level": level,
        "buffs": "party", "gear": "plus13" })
    .to_string()
}

fn assert_fallback(reading: &Reading, cause: &str) {
    assert_eq!(format_test(&reading.test), BUILT_IN);
    let said = reading.by.to_string();
    assert!(
        said.starts_with("the built-in reader") && said.contains(cause),
        "{said}"
    );
}

#[test]
fn model_selects_test_and_report_text_is_escaped() {
    let fenced = format!(
        "<think>{{hm}}</think>```json\n{}\n```",
        create_answer("slayer", 1000)
    );
    let (mut reader, server) = serve_response(create_completion(&fenced));
    reader.api_key = Some("made-up".into());
    let text = "he said \"gg\"}\n{and left";
    let reading = reader.read_report(text, &create_sender("elf"), &load_choices());
    assert_eq!(reading.by, ReadBy::Model);
    assert_eq!(
        format_test(&reading.test),
        "slayer player:dark_lord 1000 party plus13"
    );

    let (head, body) = server.join().unwrap().remove(0);
    assert_eq!(body.get("temperature"), None);
    assert!(head.starts_with("post /v1/chat/completions "), "{head}");
    assert!(head.contains("authorization: bearer made-up"));
    let content = |index: usize| body["messages"][index]["content"].as_str().unwrap();
    assert!(!content(0).contains("and left"));
    assert_eq!(
        serde_json::from_str::<Value>(content(1)).unwrap()["report"],
        text
    );
}

#[test]
fn invalid_response_falls_back_to_built_in_reader() {
    for (response, cause) in [
        (create_response("500 Oops", ""), "status 500"),
        (
            create_response(
                "400 Bad Request",
                r#"{"error": {"message": "Bad\u001b value."}}"#,
            ),
            "status 400: Bad value",
        ),
        (
            create_response("503 Unavailable", "warming up\n"),
            "status 503: warming up",
        ),
        (
            create_response(
                "429 Too Many Requests\r\nRetry-After: 20",
                r#"{"error": "slow down"}"#,
            ),
            "rate limit was reached (status 429, retry after 20 s): slow down",
        ),
        (
            create_response(
                "200 OK",
                r#"{"choices": [{"message": {"content": null, "refusal": "I cannot help."}}]}"#,
            ),
            "refused to read the report: I cannot help",
        ),
        (
            create_response(
                "200 OK",
                r#"{"choices": [{"message": {"content": ""}, "finish_reason": "length"}]}"#,
            ),
            "token limit",
        ),
        (
            create_response("302 Found\r\nLocation: /elsewhere", ""),
            "status 302",
        ),
        (create_response("200 OK", "<html>"), "not a chat completion"),
        (
            create_response("200 OK", &" ".repeat(100_000)),
            "exceeds 65536 bytes",
        ),
        (
            create_completion("Nerf the summoner."),
            "does not match the requested JSON schema",
        ),
        (
            create_completion(&create_answer("paladin", 400)),
            "unknown `class`",
        ),
        (
            create_completion(&create_answer("elf", 401)),
            "`level` 401 is not a tested level",
        ),
        (Some(String::new()), "connection failed"),
    ] {
        let (reader, server) = serve_response(response);
        assert_fallback(
            &reader.read_report(TEXT, &create_sender("elf"), &load_choices()),
            cause,
        );
        server.join().unwrap();
    }
}

#[test]
fn unresponsive_server_times_out() {
    let (mut reader, _server) = serve_response(None);
    reader.timeout = Duration::from_millis(200);
    assert_fallback(
        &reader.read_report(TEXT, &create_sender("elf"), &load_choices()),
        "timed out after 200ms",
    );
}

#[test]
fn invalid_url_is_reported() {
    let reading =
        ModelReader::new("not a url").read_report(TEXT, &create_sender("elf"), &load_choices());
    assert_fallback(&reading, "not an http or https address");
}

#[test]
fn missing_model_defaults_to_only_listed_model() {
    let required = || {
        create_response(
            "400 Bad Request",
            r#"{"error": {"message": "model is required"}}"#,
        )
    };
    let (reader, server) = serve_responses(vec![
        required(),
        create_response("200 OK", r#"{"data": [{"id": "tiny:1b"}]}"#),
        create_completion(&create_answer("elf", 400)),
    ]);
    assert_eq!(
        reader
            .read_report(TEXT, &create_sender("elf"), &load_choices())
            .by,
        ReadBy::Model
    );
    let requests = server.join().unwrap();
    assert!(requests[1].0.starts_with("get /v1/models "));
    assert_eq!(requests[2].1["model"], "tiny:1b");

    let (reader, _) = serve_responses(vec![
        required(),
        create_response("200 OK", r#"{"data": [{"id": "a"}, {"id": "b"}]}"#),
    ]);
    let reading = reader.read_report(TEXT, &create_sender("elf"), &load_choices());
    assert_fallback(&reading, "model is required; name one of its models: a, b");
}

#[test]
fn unsupported_schema_is_omitted_on_retry() {
    let parts = json!([{"type": "thinking", "thinking": "{"}, {"type": "text", "text": create_answer("elf", 400)}]);
    let (reader, server) = serve_responses(vec![
        create_response(
            "400 Bad Request",
            r#"{"error": {"message": "response_format is unavailable"}}"#,
        ),
        create_response(
            "200 OK",
            &json!({"choices": [{"message": {"content": parts}}]}).to_string(),
        ),
    ]);
    assert_eq!(
        reader
            .read_report(TEXT, &create_sender("elf"), &load_choices())
            .by,
        ReadBy::Model
    );
    assert_eq!(server.join().unwrap()[1].1.get("response_format"), None);
}

#[test]
fn error_redacts_api_key() {
    let (mut reader, _) = serve_response(create_response(
        "401 Unauthorized",
        r#"{"error": "made-up is no key"}"#,
    ));
    reader.api_key = Some("made-up".into());
    let reading = reader.read_report(TEXT, &create_sender("elf"), &load_choices());
    assert_fallback(&reading, "status 401: [hidden] is no key");
}

#[test]
fn model_can_classify_report_as_unrelated() {
    let (reader, _) = serve_response(create_completion(r#"{"claim": "unrelated"}"#));
    let reading = reader.read_report(
        "die Musik ist zu laut",
        &create_sender("elf"),
        &load_choices(),
    );
    assert_eq!(
        (reading.by, reading.claim),
        (ReadBy::Model, Claim::Unrelated)
    );
}
