using System;
using System.Threading.Tasks;

namespace Foyer
{
    /// <summary>How a <see cref="LobbyClient"/> connects. The client takes a copy.</summary>
    public sealed class LobbyOptions
    {
        Random random;

        /// <summary>A gateway's socket, such as wss://lobby.example/v1/ws?realm=eu.</summary>
        public string Url { get; set; }

        /// <summary>The name that the player asks for.</summary>
        public string Name { get; set; }

        /// <summary>Gives a token from the studio's backend, for each sign-in. Without it or Steam, the player is a guest.</summary>
        public Func<Task<string>> Token { get; set; }

        /// <summary>Gives a Steam ticket in hex, in place of a token.</summary>
        public Func<Task<string>> Steam { get; set; }

        /// <summary>The game's version.</summary>
        public string Version { get; set; }

        /// <summary>Keeps the resume secret and a guest's token over a restart. Without it they stay in memory.</summary>
        public ILobbyStorage Storage { get; set; }

        /// <summary>The default is <see cref="WebSocketTransport.Open"/>.</summary>
        public LobbyTransport Transport { get; set; }

        /// <summary>How often to queue again when a ticket times out.</summary>
        public int QueueRetries { get; set; }

        /// <summary>The pause before queueing again grows by this much each time, up to <see cref="QueueRetryMaxMs"/>.</summary>
        public int QueueRetryStepMs { get; set; } = 5000;
        public int QueueRetryMaxMs { get; set; } = 30000;
        public int PingEveryMs { get; set; } = 10000;

        /// <summary>Bounds the wait for a welcome, a pong or an answer.</summary>
        public int TimeoutMs { get; set; } = 10000;

        /// <summary>The pause before a retry is random, up to a limit that doubles from this to <see cref="MaxBackoffMs"/>.</summary>
        public int MinBackoffMs { get; set; } = 500;
        public int MaxBackoffMs { get; set; } = 5000;

        internal bool Guest => Token == null && Steam == null;

        internal LobbyOptions Settle()
        {
            Uri url;
            var isSocket = Uri.TryCreate(Url, UriKind.Absolute, out url) && (url.Scheme == "ws" || url.Scheme == "wss") && url.UserInfo == "";
            if (Transport == null && !isSocket) throw new ArgumentException("Url must have the form ws://host/v1/ws or wss://host/v1/ws");
            if (Token != null && Steam != null) throw new ArgumentException("set Token or Steam, not both");
            if (QueueRetries < 0) throw new ArgumentException("QueueRetries must not be negative");
            CheckPositive(QueueRetryStepMs, nameof(QueueRetryStepMs));
            CheckPositive(QueueRetryMaxMs, nameof(QueueRetryMaxMs));
            CheckPositive(PingEveryMs, nameof(PingEveryMs));
            CheckPositive(TimeoutMs, nameof(TimeoutMs));
            CheckPositive(MinBackoffMs, nameof(MinBackoffMs));
            CheckPositive(MaxBackoffMs, nameof(MaxBackoffMs));
            var copy = (LobbyOptions)MemberwiseClone();
            copy.Transport = Transport ?? WebSocketTransport.Open;
            copy.MaxBackoffMs = Math.Max(MinBackoffMs, MaxBackoffMs);
            copy.random = new Random(Guid.NewGuid().GetHashCode()); // Mono's own seed is the time
            return copy;
        }

        // It is random, so that the players of a dead gateway do not all return at once.
        internal double Backoff(int failures, long retryAfterMs) =>
            retryAfterMs + random.NextDouble() * Math.Min(MinBackoffMs * Math.Pow(2, failures), MaxBackoffMs);

        static void CheckPositive(int ms, string name)
        {
            if (ms <= 0) throw new ArgumentException(name + " must be above 0");
        }
    }
}
