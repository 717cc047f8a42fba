using System.Collections.Generic;

namespace Foyer
{
    public enum LobbyStatus { Closed, Connecting, Connected, Reconnecting }

    /// <summary>
    /// Connecting follows any phase when the connection drops, and Disconnected when the client stops. Otherwise the
    /// order is InLobby, Readying, Loading, InGame and InLobby, where the lobby may skip a step or call the match off.
    /// </summary>
    public enum LobbyPhase { Disconnected, Connecting, InLobby, Readying, Loading, InGame }

    /// <summary>
    /// All that the client knows at one moment. Each change makes a new one, which shares the unchanged parts.
    /// A part that the player does not have is null.
    /// </summary>
    public sealed class LobbyState
    {
        internal LobbyState() { }

        /// <summary>Unless it is Connected, the rest is as last heard.</summary>
        public LobbyStatus Status { get; internal set; }

        public string PlayerId { get; internal set; }
        public IReadOnlyList<Mode> Modes { get; private set; } = new Mode[0];

        /// <summary>Filled while watching.</summary>
        public IReadOnlyList<ListedRoom> Rooms { get; private set; } = new ListedRoom[0];
        public Room Room { get; private set; }
        public Search Search { get; private set; }
        public Queued Queued { get; private set; }
        public Match Match { get; internal set; }
        public Game Game { get; private set; }
        public P2P P2P { get; private set; }
        public Result Result { get; private set; }
        public Notice Notice { get; private set; }

        /// <summary>The player cannot queue before this time; 0 if never locked.</summary>
        public long LockedUntil { get; private set; }

        /// <summary>A ticket has timed out, and the client is about to queue again.</summary>
        public bool Retrying { get; internal set; }

        public LobbyPhase Phase
        {
            get
            {
                if (Status == LobbyStatus.Closed) return LobbyPhase.Disconnected;
                if (Status != LobbyStatus.Connected) return LobbyPhase.Connecting;
                if (Game != null) return Game.Phase == "loading" ? LobbyPhase.Loading : LobbyPhase.InGame;
                return Match != null ? LobbyPhase.Readying : LobbyPhase.InLobby;
            }
        }

        internal LobbyState Copy() => (LobbyState)MemberwiseClone();
        internal void TakeModes(JsonValue modes) => Modes = modes.ToList(json => new Mode(json));
        internal void TakeRooms(JsonValue rooms) => Rooms = rooms.ToList(json => new ListedRoom(json));

        // Replaces the parts that are named or, if they are the whole state, every part.
        internal void TakeParts(JsonValue parts, bool whole)
        {
            var named = parts.Fields;
            if (whole || named.ContainsKey("room")) Room = parts["room"].To(json => new Room(json));
            if (whole || named.ContainsKey("search")) Search = parts["search"].To(json => new Search(json));
            if (whole || named.ContainsKey("queued")) Queued = parts["queued"].To(json => new Queued(json));
            if (whole || named.ContainsKey("match")) Match = parts["match"].To(json => new Match(json));
            if (whole || named.ContainsKey("game")) Game = parts["game"].To(json => new Game(json));
            if (whole || named.ContainsKey("p2p")) P2P = parts["p2p"].To(json => new P2P(json));
            if (whole || named.ContainsKey("result")) Result = parts["result"].To(json => new Result(json));
            if (whole || named.ContainsKey("notice")) Notice = parts["notice"].To(json => new Notice(json));
            if (whole || named.ContainsKey("lockedUntil")) LockedUntil = parts["lockedUntil"].Long;
        }
    }
}
