//! Reads and updates the stacks through the AWS SDK.

mod change_set;
mod cluster;
mod stacks;

use std::error::Error;
use std::time::Duration;
use std::{env, iter};

use anyhow::{Result, anyhow, ensure};
use aws_config::retry::RetryConfig;
use aws_config::timeout::TimeoutConfig;
use aws_config::{Region, SdkConfig};
use aws_sdk_cloudformation::error::ProvideErrorMetadata;
use tokio_util::sync::CancellationToken;

use super::{Account, ClusterConfig, Outcome, Provider};
use change_set::ChangeSet;
pub use cluster::Unfit;

/// The SDK would wait for ever for an answer.
const ATTEMPT_TIMEOUT: Duration = Duration::from_secs(30);

/// What overrides the SDK's own settings.
pub struct Access {
    pub region: Option<String>,
    pub profile: Option<String>,
    pub endpoint_url: Option<String>,
}

impl Access {
    async fn load(self) -> Result<SdkConfig> {
        let timeouts = TimeoutConfig::builder().operation_attempt_timeout(ATTEMPT_TIMEOUT).build();
        let mut loader = aws_config::from_env().timeout_config(timeouts);
        if let Some(region) = self.region {
            loader = loader.region(Region::new(region));
        }
        if let Some(profile) = self.profile {
            loader = loader.profile_name(profile);
        }
        if let Some(url) = self.endpoint_url {
            loader = loader.endpoint_url(url);
        }
        let sdk = loader.load().await;
        ensure!(sdk.region().is_some(), "no region is set: give --region, metadata.region or AWS_REGION");
        Ok(sdk)
    }
}

/// How each account is handled.
pub struct Run {
    pub approved: bool,
    pub timeout: Duration,
    pub interrupted: CancellationToken,
}

/// A cluster that is fit for its roles to be updated.
pub struct Updater<'c> {
    config: &'c ClusterConfig,
    provider: Provider,
    cloudformation: aws_sdk_cloudformation::Client,
}

impl<'c> Updater<'c> {
    /// Fails with [`Unfit`] if AWS answers, and the answer rules an update out.
    pub async fn connect(config: &'c ClusterConfig, access: Access) -> Result<Self> {
        let sdk = access.load().await?;
        let provider = cluster::oidc_provider(&sdk, &config.name).await?;
        let mut settings = aws_sdk_cloudformation::config::Builder::from(&sdk);
        // CloudFormation throttles parallel callers for longer than the SDK's three attempts last.
        if env::var_os("AWS_MAX_ATTEMPTS").is_none() {
            let retries = sdk.retry_config().cloned().unwrap_or_else(RetryConfig::standard);
            let attempts = retries.max_attempts().max(8);
            settings =
                settings.retry_config(retries.with_max_attempts(attempts).with_max_backoff(Duration::from_secs(4)));
        }
        Ok(Self { config, provider, cloudformation: aws_sdk_cloudformation::Client::from_conf(settings.build()) })
    }

    /// Sees one account through. `tell` hears of each step that writes.
    pub async fn update(&self, account: &Account, run: &Run, tell: &dyn Fn(&str)) -> Outcome {
        if let Some(skipped) = account.skipped_as_external() {
            return skipped;
        }
        let mut change_set = ChangeSet::new(&self.cloudformation, self.config.stack_name(account), tell);
        let outcome = tokio::select! {
            biased;
            () = run.interrupted.cancelled() => Err(anyhow!("interrupted")),
            outcome = self.plan_and_apply(account, run, &mut change_set) => outcome,
            () = tokio::time::sleep(run.timeout) => Err(anyhow!("timed out after {:?}", run.timeout)),
        };
        change_set.delete_unless_executed().await;
        outcome.unwrap_or_else(|error| match change_set.may_be_running() {
            true => Outcome::Failed(format!("{error}; CloudFormation may still be updating the stack")),
            false => Outcome::Failed(error.to_string()),
        })
    }

    async fn plan_and_apply(&self, account: &Account, run: &Run, change_set: &mut ChangeSet<'_>) -> Result<Outcome> {
        let found = stacks::read(&self.cloudformation, &self.config.stack_name(account)).await?;
        let (stack, capabilities) = found.unzip();
        match self.config.decide(account, &self.provider, stack.as_ref()) {
            Outcome::Planned(plan) if run.approved => change_set.apply(plan, capabilities.unwrap_or_default()).await,
            outcome => Ok(outcome),
        }
    }
}

/// AWS's own code and message or, where it sent none, why the call failed.
fn in_aws_words(error: impl ProvideErrorMetadata + Error) -> anyhow::Error {
    let mut words: Vec<_> = [error.code(), error.message()].into_iter().flatten().map(String::from).collect();
    if words.is_empty() {
        let causes = iter::successors(error.source(), |cause| (*cause).source()).map(ToString::to_string);
        words = iter::once(error.to_string()).chain(causes).collect();
        words.dedup();
    }
    anyhow!(words.join(": "))
}
