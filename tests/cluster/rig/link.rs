//! The network between infragate and the API server, which a test can break while kubectl goes on working.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Condvar, Mutex};
use std::thread;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Network {
    #[default]
    Up,
    /// Connections stay open, and nothing arrives until it is up again.
    Stalled,
    /// Connections are closed, old and new.
    Down,
}

#[derive(Default)]
struct State {
    network: Network,
    streams: Vec<TcpStream>,
    dropped: bool,
}

type Shared = Arc<(Mutex<State>, Condvar)>;

pub struct Link {
    pub address: SocketAddr,
    shared: Shared,
}

impl Link {
    pub fn to(target: SocketAddr) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let link = Self { address: listener.local_addr().unwrap(), shared: Shared::default() };
        let shared = link.shared.clone();
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let mut state = shared.0.lock().unwrap();
                if state.dropped {
                    return;
                }
                if state.network != Network::Down
                    && let Ok(far) = TcpStream::connect(target)
                {
                    forward(&near, &far, shared.clone());
                    forward(&far, &near, shared.clone());
                    state.streams.extend([near, far]);
                }
            }
        });
        link
    }

    pub fn set(&self, network: Network) {
        let mut state = self.shared.0.lock().unwrap();
        state.network = network;
        if network == Network::Down {
            state.streams.drain(..).for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
        }
        self.shared.1.notify_all();
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.set(Network::Down);
        self.shared.0.lock().unwrap().dropped = true;
        // Wakes the thread that accepts, so that it ends.
        let _ = TcpStream::connect(self.address);
    }
}

fn forward(from: &TcpStream, to: &TcpStream, shared: Shared) {
    let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
    let _ = to.set_nodelay(true);
    thread::spawn(move || {
        let mut buffer = [0; 16 * 1024];
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            drop(shared.1.wait_while(shared.0.lock().unwrap(), |state| state.network == Network::Stalled));
            if to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        let _ = to.shutdown(Shutdown::Both);
    });
}
