//! The requests and responses that the routes deal in.

use hyper::StatusCode;
use hyper::body::Incoming;
use hyper::header::{CONTENT_TYPE, HeaderName, HeaderValue};

/// No route reads a body.
pub type Request = hyper::Request<Incoming>;
pub type Response = hyper::Response<String>;

pub fn typed(kind: &'static str, body: impl Into<String>) -> Response {
    with_header(Response::new(body.into()), CONTENT_TYPE, kind)
}

pub fn html(body: String) -> Response {
    typed("text/html; charset=utf-8", body)
}

pub fn text(status: StatusCode, body: impl Into<String>) -> Response {
    with_status(typed("text/plain; charset=utf-8", body), status)
}

pub fn with_status(mut response: Response, status: StatusCode) -> Response {
    *response.status_mut() = status;
    response
}

/// The values are our own, and so are all fit for a header.
pub fn with_header(mut response: Response, name: HeaderName, value: &str) -> Response {
    if let Ok(value) = HeaderValue::from_str(value) {
        response.headers_mut().insert(name, value);
    }
    response
}
