using System;
using System.IO;
using System.Net.WebSockets;
using System.Text;
using System.Threading;
using System.Threading.Tasks;

namespace Foyer
{
    /// <summary>The default transport: a <see cref="ClientWebSocket"/>, which runs on the thread pool.</summary>
    public static class WebSocketTransport
    {
        public static ILobbyConnection Open(string url, ILobbyReceiver receiver)
        {
            var address = new Uri(url);
            var connection = new WebSocketConnection();
            Task.Run(() => connection.Run(address, receiver));
            return connection;
        }
    }

    sealed class WebSocketConnection : ILobbyConnection
    {
        const int MaxMessageBytes = 16 << 20;

        readonly ClientWebSocket socket = new ClientWebSocket();
        readonly CancellationTokenSource closing = new CancellationTokenSource();
        Task sending = Task.CompletedTask;

        public void Send(string text)
        {
            var before = sending;
            sending = Task.Run(() => SendAfter(before, Encoding.UTF8.GetBytes(text)));
        }

        public void Close() => closing.Cancel();

        // A ClientWebSocket takes one send at a time.
        async Task SendAfter(Task before, byte[] message)
        {
            await before;
            try
            {
                await socket.SendAsync(new ArraySegment<byte>(message), WebSocketMessageType.Text, true, closing.Token);
            }
            catch (Exception)
            {
                // The reader reports the failure, since it may still receive a close code.
            }
        }

        public async Task Run(Uri address, ILobbyReceiver receiver)
        {
            var opened = false;
            try
            {
                socket.Options.KeepAliveInterval = TimeSpan.Zero; // The client sends pings of its own.
                await socket.ConnectAsync(address, closing.Token);
                opened = true;
                receiver.Opened();
                await Read(receiver);
            }
            catch (Exception thrown)
            {
                var link = receiver as Link;
                var cause = !opened && link != null && link.WantsProbe ? await Probe.WhyNever(address, closing.Token) : null;
                if (cause != null) link.GiveUp(cause);
                else receiver.Closed(1006, thrown.GetBaseException().Message);
            }
            finally
            {
                socket.Dispose();
            }
        }

        async Task Read(ILobbyReceiver receiver)
        {
            var buffer = new byte[8192];
            var message = new MemoryStream();
            while (true)
            {
                var piece = await socket.ReceiveAsync(new ArraySegment<byte>(buffer), closing.Token);
                if (piece.MessageType == WebSocketMessageType.Close)
                {
                    receiver.Closed((int?)piece.CloseStatus ?? 1006, piece.CloseStatusDescription);
                    return;
                }
                message.Write(buffer, 0, piece.Count);
                if (message.Length > MaxMessageBytes) throw new InvalidDataException($"a message is larger than {MaxMessageBytes} bytes");
                if (!piece.EndOfMessage) continue;
                receiver.Received(Encoding.UTF8.GetString(message.GetBuffer(), 0, (int)message.Length));
                message.SetLength(0);
            }
        }
    }
}
