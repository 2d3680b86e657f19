//! Against moto, a stand-in for AWS that someone else wrote.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;

use aws_config::{Region, SdkConfig};
use aws_sdk_cloudformation::config::Credentials;
use aws_sdk_cloudformation::types::Capability;
use aws_sdk_eks::types::VpcConfigRequest;
use serde_json::{Value, json};

use super::command;
use crate::irsa::{POLICY, account, config, patched, stack_name, verdicts};
use crate::support::finish;

struct Moto {
    process: Child,
    url: String,
}

impl Moto {
    fn start() -> Self {
        let mut server = Command::new("moto_server");
        server.args(["-H", "127.0.0.1", "-p", "0"]).env("AWS_EC2_METADATA_DISABLED", "true");
        server.envs(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"].map(|key| (key, "dummy")));
        let process = server.stdout(Stdio::null()).stderr(Stdio::piped()).spawn();
        let mut moto = Self { process: process.expect("`make test` puts moto_server on PATH"), url: String::new() };
        let mut log = BufReader::new(moto.process.stderr.take().unwrap()).lines().map_while(Result::ok);
        moto.url = log.find_map(|line| Some(line.split_once("Running on ")?.1.to_owned())).expect("moto has exited");
        thread::spawn(|| log.for_each(drop));
        moto
    }

    async fn sdk(&self) -> SdkConfig {
        let credentials = Credentials::new("dummy", "dummy", None, None, "test");
        let loader = aws_config::from_env().credentials_provider(credentials).region(Region::new("eu-west-1"));
        loader.endpoint_url(&self.url).load().await
    }
}

impl Drop for Moto {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Returns the cluster's issuer.
async fn create_cluster(sdk: &SdkConfig) -> String {
    let request =
        aws_sdk_eks::Client::new(sdk).create_cluster().name("shop").role_arn("arn:aws:iam::123456789012:role/eks");
    let created = request.resources_vpc_config(VpcConfigRequest::builder().build()).send().await.unwrap();
    created.cluster.unwrap().identity.unwrap().oidc.unwrap().issuer.unwrap()
}

#[tokio::test]
async fn roles_are_planned_then_updated_and_keep_their_names() {
    let moto = Moto::start();
    let sdk = moto.sdk().await;
    let (cloudformation, iam) = (aws_sdk_cloudformation::Client::new(&sdk), aws_sdk_iam::Client::new(&sdk));
    let reading =
        json!({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "*"}]});
    let accounts = [
        patched(account("named"), json!({"roleName": "wanted", "attachPolicy": reading})),
        account("missing"),
        account("generated"),
        patched(account("late"), json!({"roleName": "late"})),
    ];
    let update = |flags: &[&str]| finish(&mut command(&moto.url, &config(accounts.clone()), flags));

    update(&[]).assert_unusable("cannot describe the cluster \"shop\" in eu-west-1: ResourceNotFoundException");
    let issuer = create_cluster(&sdk).await;
    let unassociated = update(&["--approve"]);
    assert_eq!((unassociated.code, unassociated.stdout.as_str()), (1, ""));
    assert!(unassociated.stderr.contains("eksctl utils associate-iam-oidc-provider --cluster shop"));
    iam.create_open_id_connect_provider().url(&issuer).client_id_list("sts.amazonaws.com").send().await.unwrap();

    for (account, name) in [("named", json!("shop-named")), ("generated", Value::Null), ("late", Value::Null)] {
        let trust = json!({"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"AWS": "*"}}]});
        let properties = patched(json!({"AssumeRolePolicyDocument": trust}), json!({"RoleName": name}));
        let template = json!({"Resources": {"Role1": {"Type": "AWS::IAM::Role", "Properties": properties}}});
        let request = cloudformation.create_stack().stack_name(stack_name(account)).template_body(template.to_string());
        request.capabilities(Capability::CapabilityNamedIam).send().await.unwrap();
    }
    let deployed = async |account| -> Value {
        let answer = cloudformation.get_template().stack_name(stack_name(account)).send().await.unwrap();
        serde_json::from_str(answer.template_body().unwrap()).unwrap()
    };
    let (named_before, late_before) = (deployed("named").await, deployed("late").await);

    let plan = update(&[]);
    assert_eq!(verdicts(&plan), ["planned", "skipped no-stack", "planned", "refused role-name-added"]);
    assert_eq!(deployed("named").await, named_before);
    let change_sets = cloudformation.list_change_sets().stack_name(stack_name("named")).send().await.unwrap();
    assert!(change_sets.summaries().is_empty());

    let applied = update(&["--approve"]);
    assert_eq!(verdicts(&applied), ["updated", "skipped no-stack", "updated", "refused role-name-added"]);
    assert_eq!(applied.code, 1);
    let named = deployed("named").await;
    assert_eq!(named, plan.json()["accounts"][0]["template"]);
    let role = &named["Resources"]["Role1"]["Properties"];
    assert_eq!((&role["RoleName"], &role["ManagedPolicyArns"]), (&json!("shop-named"), &json!([POLICY])));
    assert!(role["AssumeRolePolicyDocument"].to_string().contains(issuer.trim_start_matches("https://")));
    assert_eq!(iam.list_role_policies().role_name("shop-named").send().await.unwrap().policy_names().len(), 1);
    assert_eq!(deployed("generated").await["Resources"]["Role1"]["Properties"].get("RoleName"), None);
    assert_eq!(deployed("late").await, late_before);

    let again = update(&["--approve", "--exclude=*/late"]);
    assert_eq!(verdicts(&again), ["unchanged", "skipped no-stack", "unchanged"]);
    assert_eq!(again.code, 0);
}
