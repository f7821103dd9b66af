//! A TCP proxy in front of PostgreSQL that can be made to fail.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use url::Url;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    None,
    /// Connections are closed.
    Cut,
    /// Connections stay open and pass nothing ever again, as when a host has gone.
    Silent,
    /// A commit is passed on, and its answer is not.
    AfterCommit,
    /// A connection falls silent just as it would commit.
    BeforeCommit,
}

pub struct Wire {
    pub url: String,
    fault: watch::Sender<Fault>,
}

impl Wire {
    pub async fn to(database: &str) -> Self {
        let mut url = Url::parse(database).unwrap();
        let target = format!("{}:{}", url.host_str().unwrap(), url.port().unwrap_or(5432));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        url.set_host(Some("127.0.0.1")).unwrap();
        url.set_port(Some(listener.local_addr().unwrap().port())).unwrap();
        url.set_query(Some("sslmode=disable"));
        let (fault, faults) = watch::channel(Fault::None);
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                tokio::spawn(pass(client, TcpStream::connect(&target).await.unwrap(), faults.clone()));
            }
        });
        Self { url: url.into(), fault }
    }

    pub fn set(&self, fault: Fault) {
        self.fault.send_replace(fault);
    }
}

async fn pass(mut client: TcpStream, mut database: TcpStream, mut faults: watch::Receiver<Fault>) -> Option<()> {
    client.set_nodelay(true).and(database.set_nodelay(true)).ok()?;
    let (mut asked, mut answered) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    loop {
        let fault = *faults.borrow_and_update();
        match fault {
            Fault::Cut => return None,
            Fault::Silent => return std::future::pending().await,
            _ => {}
        }
        tokio::select! {
            biased;
            changed = faults.changed() => changed.ok()?,
            count = client.read(&mut asked) => {
                let bytes = &asked[..count.ok().filter(|count| *count > 0)?];
                let is_commit = bytes.ends_with(b"COMMIT\0");
                if is_commit && fault == Fault::BeforeCommit {
                    return std::future::pending().await;
                }
                database.write_all(bytes).await.ok()?;
                if is_commit && fault == Fault::AfterCommit {
                    return database.read_u8().await.ok().map(drop);
                }
            }
            count = database.read(&mut answered) => {
                client.write_all(&answered[..count.ok().filter(|count| *count > 0)?]).await.ok()?;
            }
        }
    }
}
