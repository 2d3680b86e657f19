//! A blocking HTTP/1.1 client, plain enough to send half a request or a wrong one.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, ClientConnection, ConfigBuilder, RootCertStore, StreamOwned};
use serde_json::Value;

use super::PATIENCE;

#[derive(Clone)]
pub struct Client {
    pub address: SocketAddr,
    tls: Option<Arc<ClientConfig>>,
    headers: String,
}

impl Client {
    pub fn http(address: SocketAddr) -> Self {
        Self { address, tls: None, headers: String::new() }
    }

    /// Trusts only `authority`, which is PEM like every certificate and key here.
    pub fn https(address: SocketAddr, authority: &str) -> Self {
        Self { tls: Some(trusting(authority).with_no_client_auth().into()), ..Self::http(address) }
    }

    pub fn https_as(address: SocketAddr, authority: &str, certificate: &str, key: &str) -> Self {
        let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap();
        let tls = trusting(authority).with_client_auth_cert(certificates(certificate), key).unwrap();
        Self { tls: Some(tls.into()), ..Self::http(address) }
    }

    pub fn with_token(self, token: &str) -> Self {
        Self { headers: format!("Authorization: Bearer {token}\r\n"), ..self }
    }

    pub fn get(&self, path: &str) -> Response {
        self.request("GET", path, "").unwrap()
    }

    pub fn post(&self, path: &str, body: impl Display) -> Response {
        self.request("POST", path, body).unwrap()
    }

    /// One request on a new connection. The body is JSON, and for PATCH a merge patch.
    pub fn request(&self, method: &str, path: &str, body: impl Display) -> io::Result<Response> {
        self.connect()?.request(method, path, body)
    }

    pub fn connect(&self) -> io::Result<Connection> {
        let tcp = TcpStream::connect(self.address)?;
        tcp.set_nodelay(true)?;
        tcp.set_read_timeout(Some(PATIENCE))?;
        let stream: Box<dyn Stream> = match self.tls.clone() {
            Some(tls) => Box::new(StreamOwned::new(ClientConnection::new(tls, self.address.ip().into()).unwrap(), tcp)),
            None => Box::new(tcp),
        };
        Ok(Connection {
            stream: BufReader::new(stream),
            headers: format!("Host: {}\r\n{}", self.address, self.headers),
        })
    }
}

fn certificates(pem: &str) -> Vec<CertificateDer<'static>> {
    CertificateDer::pem_slice_iter(pem.as_bytes()).map(Result::unwrap).collect()
}

fn trusting(authority: &str) -> ConfigBuilder<ClientConfig, rustls::client::WantsClientCert> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates(authority));
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
}

trait Stream: Read + Write + Send {}

impl<T: Read + Write + Send> Stream for T {}

pub struct Connection {
    stream: BufReader<Box<dyn Stream>>,
    headers: String,
}

impl Connection {
    pub fn request(&mut self, method: &str, path: &str, body: impl Display) -> io::Result<Response> {
        let body = body.to_string();
        self.send_head(method, path, &format!("Content-Length: {}", body.len()))?;
        self.send(body.as_bytes())?;
        self.response()
    }

    /// `framing` is the header that says how long the body is.
    pub fn send_head(&mut self, method: &str, path: &str, framing: &str) -> io::Result<()> {
        let media = if method == "PATCH" { "application/merge-patch+json" } else { "application/json" };
        let head = format!("{method} {path} HTTP/1.1\r\n{}Content-Type: {media}\r\n{framing}\r\n\r\n", self.headers);
        self.send(head.as_bytes())
    }

    pub fn send(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.stream.get_mut().write_all(bytes)?;
        self.stream.get_mut().flush()
    }

    pub fn response(&mut self) -> io::Result<Response> {
        let status = self.line()?.split(' ').nth(1).unwrap().parse().unwrap();
        let mut headers = BTreeMap::new();
        while let Some((name, value)) = self.line()?.split_once(':') {
            let join = |earlier: &mut String| *earlier += &format!(", {}", value.trim());
            headers.entry(name.to_lowercase()).and_modify(join).or_insert_with(|| value.trim().to_owned());
        }
        let mut body = Vec::new();
        if let Some(length) = headers.get("content-length") {
            self.stream.by_ref().take(length.parse().unwrap()).read_to_end(&mut body)?;
        } else if headers.contains_key("transfer-encoding") {
            while let length @ 1.. = u64::from_str_radix(&self.line()?, 16).unwrap() {
                self.stream.by_ref().take(length).read_to_end(&mut body)?;
                self.line()?;
            }
            self.line()?;
        }
        Ok(Response { status, headers, body: String::from_utf8(body).unwrap() })
    }

    fn line(&mut self) -> io::Result<String> {
        self.stream.by_ref().lines().next().unwrap_or_else(|| Err(io::ErrorKind::UnexpectedEof.into()))
    }
}

#[derive(Debug)]
pub struct Response {
    pub status: u16,
    /// By name in lower case. Repeated ones are joined with commas.
    pub headers: BTreeMap<String, String>,
    pub body: String,
}

impl Response {
    #[track_caller]
    pub fn success(self) -> Self {
        assert!((200..300).contains(&self.status), "{self:?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
