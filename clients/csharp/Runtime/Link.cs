using System;
using System.Threading.Tasks;

namespace Foyer
{
    /// <summary>Runs one connection from its hello to its end. It drops the connection if a hello or a ping gets no answer.</summary>
    sealed class Link : ILobbyReceiver
    {
        readonly Session session;
        readonly Loop loop;
        readonly LobbyOptions options;
        readonly Alarm alarm;
        readonly Patcher patcher = new Patcher();
        ILobbyConnection connection;
        string hello;
        bool closed, receivedSincePing;

        public Link(Session session, Alarm alarm, bool wantsProbe)
        {
            this.session = session;
            this.alarm = alarm;
            loop = session.Loop;
            options = session.Options;
            WantsProbe = wantsProbe;
        }

        public double WelcomedAt { get; private set; } = double.PositiveInfinity;

        /// <summary>Whether the default transport should find out why, if its socket does not open.</summary>
        public bool WantsProbe { get; }

        /// <summary>Ends the link, from any thread, because its address will never work.</summary>
        public void GiveUp(string cause) => Post(() => End(new LobbyException("bad-address", cause)));

        /// <summary>Connects once the hello is ready, which may have to wait for a token.</summary>
        public void Open(Task<JsonValue> greeting)
        {
            if (closed) return; // The game closed the client from its Token or SteamTicket callback.
            alarm.Set(options.TimeoutMs, () => Drop("the lobby did not welcome the player in time"));
            greeting.ContinueWith(ready => Post(() => Connect(ready)), TaskContinuationOptions.ExecuteSynchronously);
        }

        public void Send(string frame)
        {
            try
            {
                connection?.Send(frame);
            }
            catch (Exception thrown)
            {
                Post(() => Drop("cannot send: " + thrown.Message));
            }
        }

        public void Close()
        {
            closed = true;
            alarm.Clear();
            try
            {
                connection?.Close();
            }
            catch (Exception)
            {
                // The connection is already broken.
            }
            connection = null;
        }

        void ILobbyReceiver.Opened() => Post(() => Send(hello));
        void ILobbyReceiver.Closed(int code, string reason) => Post(() => End(LobbyException.FromClose(code, reason)));

        void ILobbyReceiver.Received(string text)
        {
            var at = loop.Now; // The lobby's time is estimated from the arrival, since Poll may come much later.
            var message = Parse(text);
            Post(() => Receive(message, at));
        }

        void Post(Action step) => loop.Post(() => { if (!closed) step(); });

        void Connect(Task<JsonValue> greeting)
        {
            try
            {
                hello = greeting.Result.ToString();
                connection = options.Transport(options.Url, this);
            }
            catch (Exception thrown)
            {
                Drop("cannot connect: " + thrown.GetBaseException().Message);
            }
        }

        void Receive(JsonValue message, double at)
        {
            try
            {
                message = patcher.Expand(message);
            }
            catch (FormatException thrown)
            {
                Drop("the lobby sent a patch that does not fit: " + thrown.Message); // A resume brings the whole state.
                return;
            }
            var type = message["type"].Text;
            var welcomed = !double.IsInfinity(WelcomedAt);
            receivedSincePing = true;
            if (type == null) Drop("the lobby sent something that is not a message");
            // This message has the reason, and the close that follows does not.
            else if (type == "error" && (!welcomed || message["code"].Text == "banned" && message["id"].IsNull)) End(LobbyException.Refusal(message));
            else if (welcomed) session.Received(message, at);
            else if (type == "welcome")
            {
                WelcomedAt = at;
                alarm.Set(options.PingEveryMs, Ping);
                session.Welcomed(message, at);
            }
        }

        // The timeout starts when the ping is sent, since a game that loads a scene may not poll for a long time.
        void Ping()
        {
            receivedSincePing = false;
            Send("{\"type\":\"ping\"}");
            alarm.Set(options.TimeoutMs, () =>
            {
                if (receivedSincePing) alarm.Set(options.PingEveryMs - options.TimeoutMs, Ping);
                else Drop("the lobby did not answer a ping");
            });
        }

        void Drop(string why) => End(new LobbyException("connection-lost", why));

        void End(LobbyException error)
        {
            Close();
            session.Ended(error);
        }

        static JsonValue Parse(string text)
        {
            try
            {
                return JsonValue.Parse(text);
            }
            catch (FormatException)
            {
                return JsonValue.Null;
            }
        }
    }
}
