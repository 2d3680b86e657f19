//! EKS, IAM and CloudFormation on loopback. Everything succeeds at once, unless a test's script says otherwise.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::{HeaderMap, StatusCode, Uri};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::runtime::{Builder, Runtime};

use crate::irsa::{patched, stack_name};

#[derive(Clone, Debug)]
pub struct Call {
    pub action: String,
    /// The account whose stack it is about, if any.
    pub account: String,
    /// How many calls had this action and account before.
    pub nth: usize,
    pub parameters: BTreeMap<String, String>,
    pub authorization: String,
}

pub enum Reply {
    /// What goes inside the action's `Result` element.
    Xml(String),
    /// A merge patch of the cluster.
    Cluster(Value),
    Error(&'static str, &'static str),
}

pub fn stack(status: &str, more: &str) -> Reply {
    Reply::Xml(format!("<Stacks><member><StackStatus>{status}</StackStatus>{more}</member></Stacks>"))
}

pub fn change_set(status: &str, execution: &str, more: &str) -> Reply {
    Reply::Xml(format!("<Status>{status}</Status><ExecutionStatus>{execution}</ExecutionStatus>{more}"))
}

pub struct Aws {
    pub url: String,
    calls: Arc<Mutex<Vec<Call>>>,
    _runtime: Runtime,
}

impl Aws {
    /// The script sees each call and all earlier ones.
    pub fn start(script: fn(&Call, &[Call]) -> Option<Reply>) -> Self {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let calls = Arc::<Mutex<Vec<Call>>>::default();
        let log = calls.clone();
        let answer = async move |uri: Uri, headers: HeaderMap, form: String| {
            let mut log = log.lock().unwrap();
            let call = Call::read(&uri, &headers, &form, &log);
            let response = encode(&call, script(&call, &log).unwrap_or_else(|| succeed(&call, &log)));
            log.push(call);
            response
        };
        runtime.spawn(async { axum::serve(listener, Router::new().fallback(answer)).await });
        Self { url, calls, _runtime: runtime }
    }

    pub fn calls(&self) -> Vec<Call> {
        self.calls.lock().unwrap().clone()
    }

    /// The parameters of each such call.
    pub fn sent(&self, action: &str, account: &str) -> Vec<BTreeMap<String, String>> {
        self.calls().into_iter().filter(|call| call.is(action, account)).map(|call| call.parameters).collect()
    }
}

impl Call {
    fn read(uri: &Uri, headers: &HeaderMap, form: &str, earlier: &[Call]) -> Self {
        let decode = |text| percent_encoding::percent_decode_str(text).decode_utf8().unwrap().into_owned();
        let pairs = form.split('&').filter_map(|pair| pair.split_once('='));
        let parameters: BTreeMap<_, _> = pairs.map(|(key, value)| (decode(key), decode(value))).collect();
        let action =
            if uri.path() == "/clusters/shop" { "DescribeCluster".into() } else { parameters["Action"].clone() };
        let account = parameters.get("StackName").map(|name| name.replace(&stack_name(""), "")).unwrap_or_default();
        let nth = earlier.iter().filter(|call| call.is(&action, &account)).count();
        Self { action, account, nth, parameters, authorization: headers["authorization"].to_str().unwrap().into() }
    }

    pub fn is(&self, action: &str, account: &str) -> bool {
        self.action == action && self.account == account
    }

    pub fn follows_execution(&self, earlier: &[Call]) -> bool {
        earlier.iter().any(|call| call.is("ExecuteChangeSet", &self.account))
    }
}

fn succeed(call: &Call, earlier: &[Call]) -> Reply {
    match call.action.as_str() {
        "DescribeCluster" => Reply::Cluster(json!({})),
        "DescribeStacks" => stack("UPDATE_COMPLETE", ""),
        "GetTemplate" => Reply::Xml("<TemplateBody>Resources: {Role1: {}}</TemplateBody>".into()),
        "DescribeChangeSet" if call.follows_execution(earlier) => change_set("CREATE_COMPLETE", "EXECUTE_COMPLETE", ""),
        "DescribeChangeSet" => change_set("CREATE_COMPLETE", "AVAILABLE", ""),
        _ => Reply::Xml(String::new()),
    }
}

fn encode(Call { action, .. }: &Call, reply: Reply) -> (StatusCode, String) {
    match reply {
        Reply::Xml(xml) => {
            (StatusCode::OK, format!("<{action}Response><{action}Result>{xml}</{action}Result></{action}Response>"))
        }
        Reply::Cluster(patch) => {
            let cluster = json!({
                "arn": "arn:aws-cn:eks:cn-north-1:111122223333:cluster/shop",
                "status": "UPDATING",
                "identity": {"oidc": {"issuer": "https://oidc.example.com/id/1"}},
            });
            (StatusCode::OK, json!({"cluster": patched(cluster, patch)}).to_string())
        }
        Reply::Error(code, message) => {
            let error = format!("<Error><Code>{code}</Code><Message>{message}</Message></Error>");
            (StatusCode::BAD_REQUEST, format!("<ErrorResponse>{error}</ErrorResponse>"))
        }
    }
}
