using System;
using System.Threading.Tasks;

namespace Foyer
{
    /// <summary>
    /// One player's connection to Foyer, for use on the game's thread. Events are raised, and tasks end, only within
    /// <see cref="Poll"/>. A request's task ends once <see cref="State"/> shows its effect, or fails with a
    /// <see cref="LobbyException"/>. One that is made while the client connects or reconnects waits for the connection.
    /// </summary>
    public sealed partial class LobbyClient : IDisposable
    {
        readonly Session session;
        readonly Upkeep upkeep;
        readonly Ticket ticket;

        public LobbyClient(LobbyOptions options)
        {
            if (options == null) throw new ArgumentNullException(nameof(options));
            session = new Session(options.Settle());
            upkeep = new Upkeep(session);
            ticket = new Ticket(session);
        }

        /// <summary>The same object until something changes.</summary>
        public LobbyState State => session.State;
        public LobbyPhase Phase => State.Phase;

        /// <summary>The time on the lobby's clock, in Unix milliseconds, however wrong the local one is.</summary>
        public long Now => session.Now;

        /// <summary>
        /// Does the client's work, and never blocks. Call it every frame. What a listener throws comes out of
        /// here, and the next call goes on where this one stopped.
        /// </summary>
        public void Poll() => session.Loop.Poll();

        /// <summary>Signs in or resumes, and stays connected. It fails if the lobby turns the player away for good.</summary>
        public Task Connect() => session.Loop.Begin(session.Start);

        /// <summary>Drops the connection. The player keeps their place for the reconnect window, and Connect resumes it.</summary>
        public void Close()
        {
            session.Loop.CheckThread();
            session.Stop();
        }

        void IDisposable.Dispose() => Close();

        /// <summary>Leaves everything at once, and closes the client even if that fails.</summary>
        public Task Bye() => session.Loop.Begin(session.Bye);

        /// <summary>Sends any request of the protocol.</summary>
        public Task Request(string type, JsonValue fields = null) =>
            session.Loop.Begin(settle => session.Request(type, fields ?? JsonValue.Empty, settle));

        /// <summary>Renames the player, also for later sign-ins.</summary>
        public Task SetName(string name) => session.Loop.Begin(settle => session.Request("player/update", Field("data", Field("name", name)), error =>
        {
            if (error == null) session.Options.Name = name;
            settle(error);
        }));

        /// <summary>Sets the attributes that an object names. <see cref="JsonValue.Null"/> clears one.</summary>
        public Task SetAttributes(JsonValue attributes) => Request("player/update", Field("attributes", attributes));

        /// <summary>Keeps State.Rooms filled, on this connection and those that follow.</summary>
        public Task WatchRooms(RoomFilter filter = null) => session.Loop.Begin(settle => upkeep.Watch(Field("filter", filter?.ToJson()), settle));

        /// <summary>Ends WatchRooms, and empties State.Rooms.</summary>
        public Task UnwatchRooms() => session.Loop.Begin(settle => upkeep.Watch(null, settle));

        /// <summary>Opens a room, with the player as its host.</summary>
        public Task CreateRoom(RoomOptions options) => Request("room/create", options?.ToJson());

        /// <summary>Changes the fields given. For the host.</summary>
        public Task UpdateRoom(RoomChanges changes) => Request("room/update", changes?.ToJson());

        /// <summary>Enters a public room.</summary>
        public Task JoinRoom(string roomId) => Request("room/join", Field("roomId", roomId));

        /// <summary>Enters a public or private room.</summary>
        public Task JoinRoomByCode(string code) => Request("room/join", Field("code", code));

        /// <summary>Enters the fullest room that is offered with such properties, or creates one.</summary>
        public Task FindRoom(FindOptions options) => Request("room/find", options?.ToJson());

        /// <summary>Leaves the room.</summary>
        public Task LeaveRoom() => Request("room/leave");

        /// <summary>Sets the player's ready flag in the room.</summary>
        public Task SetReady(bool ready = true) => Request("room/ready", Field("ready", ready));

        /// <summary>Picks a team, counted from 0, for the room's own game.</summary>
        public Task SetTeam(int team) => Request("room/team", Field("team", team));

        /// <summary>Says something to the room.</summary>
        public Task Chat(string text) => Request("room/chat", Field("text", text));

        /// <summary>Removes a member for good. For the host.</summary>
        public Task Kick(string playerId) => Request("room/kick", Field("playerId", playerId));

        /// <summary>Hands the room to a member. For the host.</summary>
        public Task Promote(string playerId) => Request("room/promote", Field("playerId", playerId));

        /// <summary>Starts the room's own game. For the host.</summary>
        public Task StartRoom() => Request("room/start");

        /// <summary>Queues the player or, for a host, the room as a party. NoFill keeps strangers off the team.</summary>
        public Task JoinQueue(string mode, bool noFill = false) =>
            session.Loop.Begin(settle => ticket.Join(Field("mode", mode).With("noFill", noFill ? true : (bool?)null), settle));

        /// <summary>Withdraws the ticket, or calls off its retry.</summary>
        public Task LeaveQueue() => session.Loop.Begin(ticket.Leave);

        /// <summary>Says yes to a ready check, by default the current one.</summary>
        public Task Accept(string matchId = null) => About("match/accept", matchId ?? State.Match?.Id);

        /// <summary>Says no, which locks the player out of the queue for a while.</summary>
        public Task Decline(string matchId = null) => About("match/decline", matchId ?? State.Match?.Id);

        /// <summary>Says that the game, by default the current one, has loaded.</summary>
        public Task GameLoaded(string matchId = null) => About("game/loaded", matchId ?? State.Game?.Id);

        /// <summary>Gives State.Game a fresh JoinToken, and State.P2P a fresh TURN credential, as a resume does.</summary>
        public Task Rejoin(string matchId = null) => About("game/rejoin", matchId ?? State.Game?.Id);

        /// <summary>Leaves the game.</summary>
        public Task LeaveGame(string matchId = null) => About("game/leave", matchId ?? State.Game?.Id);

        /// <summary>Ends the room's own game, or a player-hosted one. For the host.</summary>
        public Task FinishGame(string matchId = null) => About("game/finish", matchId ?? State.Game?.Id);

        /// <summary>Looks for a server with the room's criteria, and polls until it has one. For the host.</summary>
        public Task StartSearch() => Request("search/start");

        /// <summary>Takes one of the search's candidates. For the host.</summary>
        public Task PickServer(string serverId) => Request("search/pick", Field("serverId", serverId));

        /// <summary>Ends the search, and gives up its server. For the host.</summary>
        public Task CancelSearch() => Request("search/cancel");

        /// <summary>Gives the player's public address, which only peers see. An empty one takes it back.</summary>
        public Task ReportAddress(string address) => Request("p2p/report", Field("address", address));

        /// <summary>Makes peers of the room's present members, who get State.P2P. For the host.</summary>
        public Task StartP2P() => Request("p2p/start");

        /// <summary>Tells the peers how to connect. For their host.</summary>
        public Task PublishHost(JsonValue details) => Request("p2p/host", Field("details", details));

        /// <summary>Passes a WebRTC offer, answer or candidate to a peer.</summary>
        public Task Signal(string to, JsonValue data) => Request("p2p/signal", Field("to", to).With("data", data));

        /// <summary>Passes a small message to one of the others or, if that is null, to all.</summary>
        public Task Relay(string to, JsonValue data) => Request("room/relay", Field("to", to).With("data", data));

        Task About(string type, string matchId) => Request(type, Field("matchId", matchId));

        static JsonValue Field(string name, JsonValue value) => JsonValue.Empty.With(name, value);
    }
}
