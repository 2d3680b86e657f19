//! Listening addresses, spelled as Go programs take them.

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};
use std::str::FromStr;

use anyhow::{Context, Result};
use socket2::{Domain, Socket, Type};
use tokio::net::TcpListener;

#[derive(Clone, Copy, Debug)]
pub enum Address {
    Everywhere { port: u16 },
    At(SocketAddr),
}

impl FromStr for Address {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match text.strip_prefix(':') {
            Some(port) => Self::Everywhere { port: port.parse().context("the port must be 0 to 65535")? },
            None => Self::At(text.to_socket_addrs()?.next().context("the host has no address")?),
        })
    }
}

impl Address {
    pub fn bind(self) -> Result<TcpListener> {
        match self {
            Self::At(address) => listen(address).with_context(|| format!("cannot listen on {address}")),
            // An IPv6 socket takes both families. Where IPv6 is off, there is none to be had.
            Self::Everywhere { port } => listen((Ipv6Addr::UNSPECIFIED, port).into())
                .or_else(|error| match error.kind() {
                    io::ErrorKind::AddrInUse => Err(error),
                    _ => listen((Ipv4Addr::UNSPECIFIED, port).into()),
                })
                .with_context(|| format!("cannot listen on port {port}")),
        }
    }
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    socket.set_reuse_address(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(1024)?;
    TcpListener::from_std(socket.into())
}
