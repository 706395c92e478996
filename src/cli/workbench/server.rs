//! The server. It answers only the page that has its token, and only on this machine.

use std::io;
use std::net::TcpListener;
use std::time::Duration;

use axum::extract::{DefaultBodyLimit, Path, Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};

use super::document::MOST_BYTES;
use super::page;
use super::state::{Bench, Command};
use crate::Pos;

/// It holds the largest document, as a string of JSON.
const MOST_REQUEST_BYTES: usize = 2 * MOST_BYTES;
/// A request for news is answered after so long even if there is none.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'unsafe-inline'; img-src data:; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
const HEADERS: [(HeaderName, &str); 4] = [
    (header::CONTENT_SECURITY_POLICY, POLICY),
    (header::CACHE_CONTROL, "no-store"),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

/// What every request must show.
#[derive(Clone)]
struct Pass {
    host: String,
    token: String,
}

/// Serves on a thread of its own. Returns the address of the page.
pub fn start(listener: TcpListener, token: String, bench: &'static Bench) -> io::Result<String> {
    let host = listener.local_addr()?.to_string();
    let address = format!("http://{host}/{token}/");
    let under = |path: &str| format!("/{token}/{path}");
    let router = Router::new()
        .route(&under(""), get(async || Html(page::document())))
        .route(&under("script/{*path}"), get(script))
        .route(&under("state/{seen}"), get(state))
        .route(&under("view"), get(view))
        .route(&under("report"), get(report))
        .route(&under("command"), post(command))
        .route(&under("things"), post(things))
        .with_state(bench)
        .layer(DefaultBodyLimit::max(MOST_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(Pass { host, token }, guard));

    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    listener.set_nonblocking(true)?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    std::thread::spawn(move || runtime.block_on(async { axum::serve(listener, router).await }));
    Ok(address)
}

impl Pass {
    /// The host keeps out a site whose name has been pointed at this machine, and the origin one that only calls it.
    fn admits(&self, request: &Request) -> bool {
        let values = |name: HeaderName| request.headers().get_all(name).into_iter();
        let origin = format!("http://{}", self.host);
        let given = request.uri().path().split('/').nth(1).unwrap_or_default();
        // Every byte is compared, so that the time of a refusal tells nothing of the token.
        let pairs = given.bytes().zip(self.token.bytes());
        let difference = pairs.fold(0, |difference, (one, other)| difference | (one ^ other));
        values(header::HOST).eq([self.host.as_str()])
            && values(header::ORIGIN).all(|given| given == origin.as_str())
            && given.len() == self.token.len()
            && difference == 0
    }
}

async fn guard(State(pass): State<Pass>, request: Request, next: Next) -> Response {
    let length = request.headers().get(header::CONTENT_LENGTH);
    let length = length.and_then(|length| length.to_str().ok()?.parse::<u64>().ok());
    let mut response = if !pass.admits(&request) {
        (
            StatusCode::FORBIDDEN,
            "Open the address that `exeunt open` has printed.",
        )
            .into_response()
    } else if length > Some(MOST_REQUEST_BYTES as u64) {
        (StatusCode::PAYLOAD_TOO_LARGE, "a request has up to 4 MiB").into_response()
    } else {
        next.run(request).await
    };
    for (name, value) in HEADERS {
        response
            .headers_mut()
            .insert(name, HeaderValue::from_static(value));
    }
    response
}

fn typed(kind: &'static str, content: Option<String>) -> Response {
    match content {
        Some(content) => ([(header::CONTENT_TYPE, kind)], content).into_response(),
        None => StatusCode::NOT_FOUND.into_response(),
    }
}

async fn script(Path(path): Path<String>) -> Response {
    typed(
        "text/javascript; charset=utf-8",
        page::module(&path).map(str::to_owned),
    )
}

/// Waits until the state is newer than that which the page has seen.
async fn state(State(bench): State<&'static Bench>, Path(seen): Path<u64>) -> Response {
    let mut versions = bench.version.subscribe();
    _ = tokio::time::timeout(LONGEST_WAIT, versions.wait_for(|&version| version > seen)).await;
    typed("application/json", Some(bench.as_json()))
}

async fn view(State(bench): State<&'static Bench>) -> Response {
    typed("application/json", bench.lock().view.clone())
}

async fn report(State(bench): State<&'static Bench>) -> Response {
    typed("text/html; charset=utf-8", bench.lock().report.clone())
}

async fn command(State(bench): State<&'static Bench>, Json(command): Json<Command>) -> Response {
    match bench.change(|state| state.obey(command)) {
        Ok(()) => typed("application/json", Some(bench.as_json())),
        Err(why) => (StatusCode::CONFLICT, why).into_response(),
    }
}

/// Those of a level on a cell or, with none, its layers and classes.
async fn things(State(bench): State<&'static Bench>, Json(at): Json<Option<Pos>>) -> Response {
    let Some(entry) = bench.lock().entry.clone() else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let found = tokio::task::spawn_blocking(move || entry.settings.reader.things(&entry.path, at));
    match found.await {
        Ok(Ok(things)) => Json(things).into_response(),
        Ok(Err(error)) => (StatusCode::CONFLICT, error.to_string()).into_response(),
        Err(_) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
    }
}
