//! The chart and the server on a control plane.

use std::fmt::Display;
use std::net::SocketAddr;
use std::ops::Deref;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};
use socket2::{Domain, Socket, Type};

use super::{Authority, Cluster, Link, Server, crds, eventually, server, yaml};

/// The release's namespace. The release and its objects have the same name.
pub const NAMESPACE: &str = "infragate";

#[must_use]
#[derive(Default)]
pub struct Setup {
    values: Value,
    flags: Vec<String>,
    apiserver_flags: Vec<String>,
    left_out: Vec<String>,
    own_crds: bool,
}

impl Setup {
    /// Values of the chart beside `config`.
    pub fn values(mut self, values: impl Display) -> Self {
        json_patch::merge(&mut self.values, &yaml(values));
        self
    }

    /// One more argument for `infragate serve`.
    pub fn flag(mut self, flag: impl Display) -> Self {
        self.flags.push(flag.to_string());
        self
    }

    pub fn apiserver_flag(mut self, flag: impl Display) -> Self {
        self.apiserver_flags.push(flag.to_string());
        self
    }

    /// Leaves out the CRDs whose names end so: a whole name, a group, or "" for all.
    pub fn without_crds(mut self, ending: &str) -> Self {
        self.left_out.push(ending.to_owned());
        self
    }

    /// Keeps to the CRDs of `tests/crds`, whatever `$INFRAGATE_CRDS` says.
    pub fn own_crds(self) -> Self {
        Self { own_crds: true, ..self }
    }

    pub fn start(self) -> Rig {
        self.start_after(|_| ())
    }

    /// Runs `prepare` before infragate is installed, to store objects that it would refuse or change.
    pub fn start_after(self, prepare: impl FnOnce(&Cluster)) -> Rig {
        let cluster = Cluster::bare(&self.apiserver_flags);
        let crds = if self.own_crds { crds::own() } else { crds::chosen() };
        cluster.install(crds, |name| !self.left_out.iter().any(|ending| name.ends_with(ending)));
        prepare(&cluster);

        let (authority, port) = (Authority::new("rig"), Port::reserve());
        let mut values = json!({
            "webhook": {"url": format!("https://127.0.0.1:{}", port.number)},
            "tls": {"mode": "secret", "secretName": "infragate-tls", "caBundle": authority.pem()},
        });
        json_patch::merge(&mut values, &self.values);
        cluster.install_chart(NAMESPACE, &values).admitted();
        let link = Link::to(cluster.api.address);
        let mut rig = Rig { server: None, link, cluster, authority, port, values, flags: self.flags };
        rig.start_server();
        rig
    }
}

pub struct Rig {
    server: Option<Server>,
    /// The server's way to the API server.
    pub link: Link,
    cluster: Cluster,
    /// Signs the server's certificate.
    pub authority: Authority,
    port: Port,
    values: Value,
    flags: Vec<String>,
}

impl Rig {
    /// `config` is the chart's value of that name, which is the configuration file.
    pub fn start(config: impl Display) -> Self {
        Self::with(config).start()
    }

    pub fn with(config: impl Display) -> Setup {
        Setup { values: json!({"config": yaml(config)}), ..Setup::default() }
    }

    pub fn server(&self) -> &Server {
        self.server.as_ref().expect("the server is stopped")
    }

    /// Hands over the running server, which is killed when it is dropped. The webhooks stay registered.
    pub fn take_server(&mut self) -> Server {
        self.server.take().expect("the server is stopped")
    }

    pub fn stop_server(&mut self) {
        drop(self.take_server());
    }

    /// Starts the server, or starts it again, and returns once the API server calls it.
    pub fn start_server(&mut self) {
        self.server = None;
        let rendered = self.api.get(&format!("/api/v1/namespaces/{NAMESPACE}/configmaps/infragate")).success().json();
        let mut kubeconfig = self.kubeconfig_of(NAMESPACE, "infragate");
        kubeconfig["clusters"][0]["cluster"]["server"] = format!("https://{}", self.link.address).into();
        let kubeconfig = self.write("pod.kubeconfig", kubeconfig);

        let mut command = Server::command(&kubeconfig, self.port.number);
        let config = rendered["data"]["config.yaml"].as_str().unwrap();
        server::configure(&mut command, kubeconfig.parent().unwrap(), config, &self.authority);
        let server = Server::spawn(command.args(&self.flags), &self.authority.pem());
        eventually("infragate is ready", || server.is_ready());
        self.server = Some(server);
        self.await_webhooks();
    }

    /// `helm upgrade` with these values merged into the last ones, and a new server as a rollout would bring.
    pub fn upgrade(&mut self, values: impl Display) {
        json_patch::merge(&mut self.values, &yaml(values));
        self.install_chart(NAMESPACE, &self.values).admitted();
        self.start_server();
    }
}

impl Deref for Rig {
    type Target = Cluster;

    fn deref(&self) -> &Cluster {
        &self.cluster
    }
}

impl Cluster {
    /// Returns once the API server has taken in the chart's registrations, and reaches the server with them.
    ///
    /// It learns of registrations in order. So this adds one more, with the chart's address and CA but a path that the
    /// server does not have, and waits for the server's 404 to come back through it.
    pub fn await_webhooks(&self) {
        static PROBES: AtomicUsize = AtomicUsize::new(0);
        for phase in ["mutating", "validating"] {
            let path = format!("/apis/admissionregistration.k8s.io/v1/{phase}webhookconfigurations");
            let registered = self.api.get(&format!("{path}/infragate")).json();
            let Some(url) = registered["webhooks"][0]["clientConfig"]["url"].as_str() else { continue };
            let name = format!("probe-{}.rig.test", PROBES.fetch_add(1, Ordering::Relaxed));
            let webhook = json!({
                "name": name,
                "clientConfig": {"url": format!("{url}/nowhere"), "caBundle": registered["webhooks"][0]["clientConfig"]["caBundle"]},
                "rules": [{"apiGroups": [""], "apiVersions": ["v1"], "resources": ["configmaps"], "operations": ["CREATE"]}],
                "objectSelector": {"matchLabels": {"probe": name}},
                "admissionReviewVersions": ["v1"],
                "sideEffects": "None",
            });
            self.api.post(&path, json!({"metadata": {"name": name}, "webhooks": [webhook]})).success();
            let probe = json!({"metadata": {"name": name, "labels": {"probe": name}}});
            eventually("the API server calls infragate", || {
                let answer = self.api.post("/api/v1/namespaces/kube-system/configmaps?dryRun=All", &probe);
                answer.body.contains("could not find the requested resource")
            });
            self.api.request("DELETE", &format!("{path}/{name}"), "").unwrap().success();
        }
    }
}

/// A loopback port that is known before the server starts, and stays its own while it is down.
pub struct Port {
    pub number: u16,
    holder: Option<Socket>,
}

impl Port {
    pub fn reserve() -> Self {
        let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket.set_reuse_address(true).unwrap();
        socket.bind(&SocketAddr::from(([127, 0, 0, 1], 0)).into()).unwrap();
        let number = socket.local_addr().unwrap().as_socket().unwrap().port();
        // Only Linux lets the server bind a port that is held but not listened on.
        Self { number, holder: cfg!(target_os = "linux").then_some(socket) }
    }
}
