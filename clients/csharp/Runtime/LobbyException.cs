using System;

namespace Foyer
{
    /// <summary>Why a request or a connection failed. Act on <see cref="Code"/>; the message is English and may change.</summary>
    public sealed class LobbyException : Exception
    {
        internal LobbyException(string code, string message, long retryAfterMs = 0, int closeCode = 0) : base(message)
        {
            Code = code;
            RetryAfterMs = retryAfterMs;
            CloseCode = closeCode;
        }

        /// <summary>
        /// One of the protocol's codes, or of the client's own: "connection-lost" (it tries again), "state-lost" (it
        /// could not resume, and signed in afresh), "bad-address" (its URL will never work, so it has stopped) and
        /// "closed" (it has stopped).
        /// </summary>
        public string Code { get; }

        /// <summary>How long to wait before trying again, or 0.</summary>
        public long RetryAfterMs { get; }

        /// <summary>The code with which the connection was closed, or 0.</summary>
        public int CloseCode { get; }

        internal static LobbyException Refusal(JsonValue error) =>
            new LobbyException(error["code"].Text, error["message"].Text, error["retryAfterMs"].Long);

        internal static LobbyException FromClose(int code, string reason)
        {
            var why = string.IsNullOrEmpty(reason) ? "" : ": " + reason;
            if (code != 1000 && (code < 4100 || code > 4199)) return new LobbyException("connection-lost", "the connection was lost" + why, 0, code);
            return new LobbyException(code == 4102 ? "banned" : "closed", $"the lobby closed the connection with {code}{why}", 0, code);
        }
    }
}
