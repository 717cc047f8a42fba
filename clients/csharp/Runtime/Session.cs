using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

namespace Foyer
{
    /// <summary>Keeps a player signed in across connections, and turns the lobby's messages into state and events.</summary>
    sealed class Session
    {
        const int CloseStateLost = 4003;

        public readonly Loop Loop = new Loop();
        public readonly LobbyOptions Options;
        public readonly Events Events;
        public readonly MessageEvents MessageEvents;

        readonly SavedValues saved;
        readonly Calls calls;
        readonly Alarm alarm; // The current link uses it for its timeouts. Between links it times the backoff.
        readonly List<Action<LobbyException>> awaitingWelcome = new List<Action<LobbyException>>();
        Link link;
        int failures;
        double clockOffset = DateTimeOffset.UtcNow.ToUnixTimeMilliseconds();
        bool resuming;
        bool addressProven; // After a welcome, even a 404 may be a proxy that is switching gateways.
        bool leaving; // After a bye, the player is never signed in afresh.
        string seenMatch, seenGame; // These are not saved, since a restarted game needs their events again.

        public Session(LobbyOptions options)
        {
            Options = options;
            Events = new Events(Loop);
            MessageEvents = new MessageEvents(Loop);
            saved = new SavedValues(options);
            calls = new Calls(options, Loop.NewAlarm());
            alarm = Loop.NewAlarm();
        }

        /// <summary>Is raised synchronously with each new state and the one before it.</summary>
        public event Action<LobbyState, LobbyState> StateChanged;

        /// <summary>Is raised synchronously with the players of each presence message.</summary>
        public event Action<JsonValue> PresenceReceived;

        public LobbyState State { get; private set; } = new LobbyState();
        public long Now => (long)Math.Round(clockOffset + Loop.Now);

        /// <summary>Whether the lobby closed the last welcomed connection because it had lost its state.</summary>
        public bool StateLost { get; private set; }

        public void Start(Action<LobbyException> settle)
        {
            if (State.Status == LobbyStatus.Connected)
            {
                settle(null);
                return;
            }
            awaitingWelcome.Add(settle);
            if (State.Status != LobbyStatus.Closed) return;
            failures = 0;
            Publish(next => next.Status = LobbyStatus.Connecting);
            Dial();
        }

        public void Stop(LobbyException cause = null)
        {
            if (State.Status == LobbyStatus.Closed) return;
            link.Close();
            calls.Use(null);
            if (leaving) saved["resume"] = null;
            Publish(next =>
            {
                next.Status = LobbyStatus.Closed;
                if (!leaving) return;
                next.SetParts(JsonValue.Empty, true);
                next.SetRooms(JsonValue.Null);
                next.Presence = LobbyState.NoPresence;
            });
            leaving = false;
            if (cause != null) Events.Error.Emit(cause);
            var error = cause ?? new LobbyException("closed", "the client is closed");
            calls.FailAll(error);
            SettleWelcome(error);
        }

        public void Bye(Action<LobbyException> settle)
        {
            leaving = State.Status != LobbyStatus.Closed;
            Request("bye", JsonValue.Empty, error =>
            {
                if (leaving) Stop();
                settle(error?.Code == "closed" ? null : error);
            });
        }

        public void Request(string type, JsonValue fields, Action<LobbyException> settle, Func<bool> wanted = null)
        {
            if (State.Status == LobbyStatus.Closed) settle(NotOpen());
            else calls.Add(type, fields, settle, wanted);
        }

        /// <summary>Makes a request whose ok holds something, and settles with that message or an error.</summary>
        public void Query(string type, JsonValue fields, Action<JsonValue, LobbyException> settle) =>
            Request(type, fields, error => settle(error == null ? calls.Ok : null, error));

        /// <summary>Makes a request that may take several frames. See <see cref="Calls.AddPieces"/>.</summary>
        public void RequestInPieces(Func<Func<string>, List<Piece>> encode, Action<LobbyException, bool> settle)
        {
            if (State.Status == LobbyStatus.Closed) settle(NotOpen(), false);
            else calls.AddPieces(encode, settle);
        }

        static LobbyException NotOpen() => new LobbyException("closed", "the client is closed; call Connect() first");

        public void Publish(Action<LobbyState> change)
        {
            var before = State;
            var next = before.Copy();
            change(next);
            State = next;
            Events.Changed.Emit(next);
            // A notice and a result come first: one resume can bring the end of a match and the next one.
            if (next.Notice != null && next.Notice.Id != saved["notice"])
            {
                saved["notice"] = next.Notice.Id;
                Events.Notice.Emit(next.Notice);
            }
            if (next.Result != null && next.Result.MatchId != saved["result"])
            {
                saved["result"] = next.Result.MatchId;
                Events.Result.Emit(next.Result);
            }
            if (next.Match != null && next.Match.Id != seenMatch)
            {
                seenMatch = next.Match.Id;
                Events.Found.Emit(next.Match);
            }
            if (next.Game != null && next.Game.Id != seenGame)
            {
                seenGame = next.Game.Id;
                Events.Started.Emit(next.Game);
            }
            StateChanged?.Invoke(next, before);
        }

        public void Welcomed(JsonValue welcome, double at)
        {
            var lost = !resuming && State.Status == LobbyStatus.Reconnecting
                ? new LobbyException("state-lost", "the client could not resume, and signed in afresh") : null;
            addressProven = true;
            saved["resume"] = welcome["resume"].Text;
            saved["guestToken"] = welcome["token"].Text ?? saved["guestToken"];
            clockOffset = welcome["now"].Long - at;
            // After a fresh sign-in the lobby has forgotten the ids it answered, so a repeated request could apply twice.
            if (lost != null) calls.FailAll(lost);
            Publish(next =>
            {
                next.Status = LobbyStatus.Connected;
                next.PlayerId = welcome["playerId"].Text;
                next.SetModes(welcome["modes"]);
                next.SetParts(welcome["state"], true);
            });
            calls.Use(link); // Only now, since the new state can call off a retry of the queue.
            if (lost != null) Events.Error.Emit(lost);
            SettleWelcome(null);
        }

        public void Received(JsonValue message, double at)
        {
            switch (message["type"].Text)
            {
                case "state": Publish(next => next.SetParts(message, false)); break;
                case "rooms": Publish(next => next.SetRooms(message["rooms"])); break;
                case "presence": PresenceReceived?.Invoke(message["players"]); break;
                case "modes": Publish(next => next.SetModes(message["modes"])); break;
                case "accepted": Accepted(message["matchId"].Text, message["playerId"].Text); break;
                // The network delays every reading, so the one that is furthest ahead is the most accurate.
                case "pong": clockOffset = Math.Max(clockOffset, message["now"].Long - at); break;
                case "ok":
                    calls.Ok = message;
                    calls.Answer(message["id"].Text, null);
                    break;
                case "error":
                    if (message["id"].IsNull) Events.Error.Emit(LobbyException.Refusal(message));
                    else calls.Answer(message["id"].Text, LobbyException.Refusal(message));
                    break;
                default:
                    if (!MessageEvents.TryEmit(message)) Events.Message.Emit(message);
                    break;
            }
        }

        public void Ended(LobbyException error)
        {
            calls.Use(null);
            if (State.Status == LobbyStatus.Connected) StateLost = error.CloseCode == CloseStateLost;
            var dropped = DropRejectedSecret(error.Code);
            if (leaving && (error.CloseCode == 1000 || saved["resume"] == null)) Stop();
            else if (dropped) Dial();
            else if (error.Code == "connection-lost" || error.Code == "unavailable" || error.Code == "rate-limited") Retry(error);
            else Stop(error);
        }

        void Retry(LobbyException error)
        {
            Events.Error.Emit(error);
            if (State.Status == LobbyStatus.Connected) Publish(next => next.Status = LobbyStatus.Reconnecting);
            // A connection that is dropped soon after its welcome counts as a failure.
            if (Loop.Now - link.WelcomedAt > Options.MaxBackoffMs) failures = 0;
            alarm.Set(Options.Backoff(failures++, error.RetryAfterMs), Dial);
        }

        void Dial()
        {
            resuming = saved["resume"] != null;
            link = new Link(this, alarm, !addressProven && failures % Probe.Every == 0);
            link.Open(Hello());
        }

        // A reconnect sends only the resume secret, so it works while the studio's sign-in service is down. A secret
        // from storage may belong to whoever played before, so it is sent together with the token. If they name
        // different players, the lobby goes by the token.
        async Task<JsonValue> Hello()
        {
            var hello = JsonValue.Empty.With("type", "hello").With("protocol", 1).With("patches", true)
                .With("version", Options.Version).With("resume", saved["resume"]);
            if (resuming && (State.Status == LobbyStatus.Reconnecting || Options.Guest)) return hello;
            if (!string.IsNullOrEmpty(Options.Name)) hello = hello.With("data", JsonValue.Empty.With("name", Options.Name));
            if (Options.Guest) return hello.With("token", saved["guestToken"]);
            var steam = Options.SteamTicket != null;
            var credential = await (Options.SteamTicket ?? Options.Token)().ConfigureAwait(false);
            if (string.IsNullOrEmpty(credential)) throw new InvalidOperationException(steam ? "the Steam ticket is empty" : "the token is empty"); // It would sign in a guest.
            return hello.With(steam ? "steam" : "token", credential);
        }

        void Accepted(string matchId, string playerId)
        {
            var match = State.Match;
            if (match == null || match.Id != matchId || match.Accepted.Contains(playerId)) return;
            var accepted = JsonValue.OfList(match.Accepted.Concat(new[] { playerId }), id => id);
            Publish(next => next.Match = new Match(match.Json.With("accepted", accepted)));
        }

        // Clears the resume secret or the guest token if the error rejects it, and returns whether it did.
        bool DropRejectedSecret(string code)
        {
            var secret = code == "resume-expired" ? "resume" : code == "unauthorized" && Options.Guest ? "guestToken" : null;
            if (secret == null || saved[secret] == null) return false;
            saved[secret] = null;
            return true;
        }

        void SettleWelcome(LobbyException error)
        {
            foreach (var settle in awaitingWelcome) settle(error);
            awaitingWelcome.Clear();
        }
    }
}
