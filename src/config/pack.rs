use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum PackName {
    Capa,
    Giantswarm,
    Guard,
    Policy,
    Terraform,
    Arm,
    Irsa,
}

impl PackName {
    pub const DEFAULT: [Self; 3] = [Self::Capa, Self::Guard, Self::Policy];

    pub fn name(self) -> &'static str {
        match self {
            Self::Capa => "capa",
            Self::Giantswarm => "giantswarm",
            Self::Guard => "guard",
            Self::Policy => "policy",
            Self::Terraform => "terraform",
            Self::Arm => "arm",
            Self::Irsa => "irsa",
        }
    }
}
