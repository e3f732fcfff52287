//! The stdio transport, with the two events that rmcp keeps to itself: that a result has really
//! been written, and that the input has ended.

use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rmcp::RoleServer;
use rmcp::model::{JsonRpcMessage, RequestId};
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use shared::limits::REQUEST_BYTES;
use tokio::io::{Stdin, Stdout};
use tokio::sync::{RwLock, SetOnce};

use crate::link::{Link, Receipt};

pub struct Stdio {
    inner: AsyncRwTransport<RoleServer, Stdin, Stdout>,
    link: Link,
    events: Arc<Events>,
}

#[derive(Default)]
pub struct Events {
    receipts: Mutex<HashMap<RequestId, Receipt>>,
    /// Read-locked from before a result is written until the hub has its receipt.
    delivering: RwLock<()>,
    input_ended: SetOnce<()>,
}

impl Stdio {
    pub fn new(link: Link, events: Arc<Events>) -> Self {
        let (input, output) = rmcp::transport::stdio();
        // rmcp may drop an overlong line in silence, so leave room for our own, clear refusal.
        let inner =
            AsyncRwTransport::new_server(input, output).with_max_line_length(8 * REQUEST_BYTES);
        Self { inner, link, events }
    }
}

impl Events {
    /// The receipt goes to the hub once the result is written, which a cancelled one never is.
    pub fn on_delivery(&self, request: RequestId, receipt: Receipt) {
        self.receipts().insert(request, receipt);
    }

    /// The hub must learn that a verdict arrived before it sees the agent's reply to it.
    pub async fn deliveries_recorded(&self) {
        drop(self.delivering.write().await);
    }

    pub async fn input_ended(&self) {
        self.input_ended.wait().await;
    }

    fn receipts(&self) -> MutexGuard<'_, HashMap<RequestId, Receipt>> {
        self.receipts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let receipt = match &message {
            JsonRpcMessage::Response(response) => self.events.receipts().remove(&response.id),
            _ => None,
        };
        let (write, link, events) =
            (self.inner.send(message), self.link.clone(), self.events.clone());
        async move {
            let Some(receipt) = receipt else { return write.await };
            let _delivering = events.delivering.read().await;
            write.await?;
            link.acknowledge(receipt).await;
            Ok(())
        }
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        let message = self.inner.receive().await;
        if message.is_none() {
            let _ = self.events.input_ended.set(());
        }
        message
    }

    async fn close(&mut self) -> io::Result<()> {
        self.inner.close().await
    }
}
