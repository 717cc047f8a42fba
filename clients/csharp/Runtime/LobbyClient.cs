using System;
using System.Collections.Generic;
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
        readonly BackgroundRequests background;
        readonly PresenceWatch presence;
        readonly QueueRetry queueRetry;

        public LobbyClient(LobbyOptions options)
        {
            if (options == null) throw new ArgumentNullException(nameof(options));
            session = new Session(options.ValidatedCopy());
            background = new BackgroundRequests(session);
            presence = new PresenceWatch(session);
            queueRetry = new QueueRetry(session);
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

        /// <summary>Signs in or resumes, and stays connected. It fails if the lobby turns the player away, or the address is wrong.</summary>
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
        public Task Request(string type, JsonValue fields = null) => session.Loop.Begin(settle =>
        {
            queueRetry.Requested(type);
            session.Request(type, fields ?? JsonValue.Empty, settle);
        });

        /// <summary>Renames the player, also for later sign-ins.</summary>
        public Task SetName(string name) => session.Loop.Begin(settle => session.Request("player/update", Field("data", Field("name", name)), error =>
        {
            if (error == null) session.Options.Name = name;
            settle(error);
        }));

        /// <summary>Keeps State.Rooms filled, on this connection and those that follow.</summary>
        public Task WatchRooms(RoomFilter filter = null) => session.Loop.Begin(settle => background.WatchRooms(Field("filter", filter?.ToJson()), settle));

        /// <summary>Ends WatchRooms, and empties State.Rooms.</summary>
        public Task UnwatchRooms() => session.Loop.Begin(settle => background.WatchRooms(null, settle));

        /// <summary>
        /// Keeps State.Presence filled with where the players with these ids are, on this connection and those that follow.
        /// It replaces the last list, unless it is refused. An empty list ends the watch. A list that is too long for one
        /// message is sent in pieces.
        /// </summary>
        public Task WatchPresence(IEnumerable<string> players)
        {
            if (players == null) throw new ArgumentNullException(nameof(players));
            var ids = JsonValue.OfList(players, id => id);
            return session.Loop.Begin(settle => presence.Change(ids, settle));
        }

        /// <summary>
        /// Queues the player alone, or the room that they host, or else the party that they lead. NoFill keeps strangers off the team.
        /// </summary>
        public Task JoinQueue(string mode, bool noFill = false) =>
            session.Loop.Begin(settle => queueRetry.Join(Field("mode", mode).With("noFill", noFill ? true : (bool?)null), settle));

        /// <summary>
        /// Queues for one mode or for several at once. The first match in any of them ends the wait. NoBackfill keeps the ticket out of games that have begun.
        /// </summary>
        public Task JoinQueues(IEnumerable<string> modes, bool noFill = false, bool noBackfill = false)
        {
            var fields = Field("modes", JsonValue.OfList(modes, mode => mode))
                .With("noFill", noFill ? true : (bool?)null).With("noBackfill", noBackfill ? true : (bool?)null);
            return session.Loop.Begin(settle => queueRetry.Join(fields, settle));
        }

        /// <summary>Withdraws the ticket, or calls off its retry.</summary>
        public Task LeaveQueue() => session.Loop.Begin(queueRetry.Leave);

        /// <summary>Sends a request, and reads a value from its ok.</summary>
        Task<T> Query<T>(string type, Func<JsonValue, T> read, JsonValue fields = null) => session.Loop.Begin<T>(settle =>
            session.Query(type, fields ?? JsonValue.Empty, (ok, error) => settle(error == null ? read(ok) : default(T), error)));

        static JsonValue Field(string name, JsonValue value) => JsonValue.Empty.With(name, value);
    }
}
