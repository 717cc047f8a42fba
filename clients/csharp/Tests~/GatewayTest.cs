using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace Foyer.Tests
{
    /// <summary>Two players on two real gateways, over ClientWebSocket. What it prints tells csharp_test.go when to act.</summary>
    sealed class GatewayTest
    {
        readonly Thread gameThread = Thread.CurrentThread;
        readonly List<string> annsEvents = new List<string>();
        readonly LobbyClient ann, bob, bobAgain;
        readonly string east, west;

        public GatewayTest(string east, string west, string annsToken, string bobsToken)
        {
            this.east = east;
            this.west = west;
            // Ann's transport stands in for a load balancer. A second sign-in would get her no token, so she must resume.
            var tokens = new Queue<string>(new[] { annsToken });
            ann = new LobbyClient(new LobbyOptions
            {
                Url = east,
                Name = "Änn \U0001F3B2",
                MinBackoffMs = 50,
                Token = () => Task.FromResult(tokens.Dequeue()),
                Transport = (url, receiver) => WebSocketTransport.Open(ann.State.Status == LobbyStatus.Reconnecting ? west : url, receiver),
            });
            var bobs = new LobbyOptions { Url = west, Name = "Bob", Token = () => Task.FromResult(bobsToken) };
            bob = new LobbyClient(bobs);
            bobAgain = new LobbyClient(bobs);
            ann.MatchFound += match => Note("found");
            ann.GameStarted += game => Note("started");
            ann.ResultReceived += result => Note("result");
        }

        public void Run()
        {
            Do(ann.Connect(), bob.Connect());
            FormAPartyByInvite();
            MeetInARoom();
            ConnectAsPeers();
            FindAServer();
            PlayTheRoomsOwnGame();
            PlayAMatchThroughAKilledGateway();
            TellAWrongAddressFromAnOutage();

            var closeCode = 0;
            bob.ErrorOccurred += error => closeCode = error.CloseCode;
            Do(bobAgain.Connect());
            Until("the replaced client to stop", () => bob.Phase == LobbyPhase.Disconnected);
            Check.Equal(closeCode, 4100);
            Do(ann.Bye(), bobAgain.Bye());
            Check.Equal(ann.Phase, LobbyPhase.Disconnected);
        }

        void TellAWrongAddressFromAnOutage()
        {
            foreach (var wrong in new Dictionary<string, string> { { west + "s", "it is at /v1/ws" }, { west + "?realm=mars", "no realm \"mars\"" } })
            {
                var lost = new LobbyClient(new LobbyOptions { Url = wrong.Key });
                var connect = lost.Connect();
                Check.Equal(Check.Outcome(connect, lost), "bad-address");
                Check.That(connect.Exception.InnerException.Message.Contains(wrong.Value), "the error has the cause");
            }
            using (var patient = new LobbyClient(new LobbyOptions { Url = east, MinBackoffMs = 1 })) // East has been killed.
            {
                var codes = new List<string>();
                patient.ErrorOccurred += error => codes.Add(error.Code);
                patient.Connect();
                Check.Until("two attempts", () => codes.Count >= 2, patient);
                Check.Equal(string.Join(" ", codes.Distinct()), "connection-lost");
            }
        }

        void FormAPartyByInvite()
        {
            // This list takes two messages, and Bob is in the second.
            Do(ann.WatchPresence(new[] { "cy" }.Concat(Enumerable.Range(0, 498).Select(i => Guid.NewGuid().ToString())).Concat(new[] { "bob" })));
            Check.Equal(ann.State.Presence.Count, 500);
            Check.Equal(ann.State.Presence["bob"] + " " + ann.State.Presence["cy"], "online offline");
            Do(ann.CreateParty(), ann.SendInvite("bob", "party"));
            Until("the invite", () => bob.State.Invites.Count == 1);
            Check.Equal(bob.State.Invites[0].From.Name, "Änn \U0001F3B2");
            Do(bob.AcceptInvite(bob.State.Invites[0].Id));
            Check.Equal(bob.State.Invites.Count, 0);
            Check.Equal(string.Join(" ", bob.State.Party.Members.Select(member => member.Id)), "ann bob");

            Do(ann.CreateRoom(new RoomOptions { Name = "Ours" }));
            Until("Bob to be taken along", () => bob.State.Room != null && ann.State.Presence["bob"] == "in-room");
            Do(ann.RecallParty(), ann.LeaveParty());
            Do(bob.LeaveParty());
        }

        void MeetInARoom()
        {
            var level = new Dictionary<string, long> { { "level", 7 } };
            var meta = new Dictionary<string, string> { { "map", "dune" } };
            var room = new RoomOptions { Name = "Den", MaxPlayers = 4, App = "kart", Meta = meta, Criteria = new Criteria { Regions = new[] { "eu" }, AutoAssign = false } };
            Check.Equal(Check.Outcome(ann.LeaveRoom(), ann), "not-in-room");
            Do(bob.WatchRooms(new RoomFilter { Meta = meta }), ann.FindRoom(new FindOptions { Profiles = new[] { "near" }, Props = level, Create = room }));
            Until("the room to be listed", () => bob.State.Rooms.Count == 1);
            Do(bob.JoinRoom(bob.State.Rooms[0].Id), bob.UnwatchRooms(), bob.SetName("Rob"));
            Check.Equal(string.Join(", ", bob.State.Room.Members.Select(member => member.Name)), "Änn \U0001F3B2, Rob");
            Do(ann.UpdateRoom(new RoomChanges { Settings = JsonValue.Empty.With("laps", 3) }));
            Until("the settings", () => bob.State.Room.Settings["laps"].Int == 3);
        }

        void ConnectAsPeers()
        {
            Do(ann.ReportAddress("192.0.2.1:7777"), ann.StartP2P(), ann.PublishHost(JsonValue.Empty.With("port", 7777)));
            Until("the host's details", () => bob.State.P2P?.Details["port"].Int == 7777);
            Check.Equal(bob.State.P2P.Peers.Single(peer => peer.Id == bob.State.P2P.Host).Address, "192.0.2.1:7777");

            var offer = new string('é', 6000); // longer than one read of the socket
            var heard = new List<string>();
            bob.SignalReceived += signal => heard.Add(signal.From + signal.Data.Text);
            bob.RelayReceived += relay => heard.Add(relay.Data.Text);
            bob.ChatReceived += chat => heard.Add(chat.Text);
            Do(ann.Signal("bob", offer), ann.Relay("bob", "move"), ann.Relay(null, "all"), ann.Chat("\"gl\""));
            Until("four messages", () => heard.Count == 4);
            Check.Equal(string.Join(" ", heard), $"ann{offer} move all \"gl\"");
        }

        void FindAServer()
        {
            Do(ann.SetReady(), bob.SetReady());
            Do(ann.StartSearch());
            Until("candidates", () => ann.State.Search.Status == "choosing");
            Do(ann.PickServer(ann.State.Search.Candidates[0].Id));
            Until("the server", () => bob.State.Search?.Server?.Address == "192.0.2.2:7777");
            Do(ann.CancelSearch());
        }

        void PlayTheRoomsOwnGame()
        {
            Do(bob.SetTeam(1), bob.SetReady(), ann.SetReady());
            Do(ann.StartRoom());
            Load();
            Check.Equal(ann.State.Game.Teams[1].Players.Single().Id, "bob");
            Do(ann.FinishGame(), ann.Promote("bob"));
            Do(bob.Kick("ann"));
            Until("the kick", () => ann.State.Notice?.Reason == "kicked");
            Do(bob.LeaveRoom());
        }

        void PlayAMatchThroughAKilledGateway()
        {
            annsEvents.Clear();
            Do(ann.JoinQueue("duel"), ann.LeaveQueue());
            Do(ann.JoinQueue("duel"), bob.JoinQueue("duel"));
            Until("a match", () => ann.Phase == LobbyPhase.Readying && bob.Phase == LobbyPhase.Readying);
            var matchId = ann.State.Match.Id;
            Do(bob.Accept());

            Console.WriteLine("kill east");
            Until("the drop", () => ann.State.Status == LobbyStatus.Reconnecting);
            Func<Task> accept = async () =>
            {
                await ann.Accept();
                Note("accepted");
            };
            Do(accept());
            Load();
            Check.Equal(ann.State.Game.Data.ToString(), JsonValue.Empty.With("match", matchId).With("player", "ann").ToString());
            Do(ann.Rejoin());
            Until("the watch to go on at the other gateway", () => ann.State.Presence["bob"] == "in-game");

            Console.WriteLine($"finish {matchId} now");
            Until("the results", () => ann.State.Result?.MatchId == matchId && bob.State.Result?.MatchId == matchId);
            foreach (var result in new[] { ann.State.Result, bob.State.Result })
                Check.Equal(result.Rating.After > result.Rating.Before, result.Team == 0);
            Check.Equal(ann.Phase, LobbyPhase.InLobby);
            // The game may come before the answer to the accept, or after it.
            Check.That(annsEvents.Remove("accepted"), "the accept's continuation ran on the game's thread");
            Check.Equal(string.Join(" ", annsEvents), "found started result");
        }

        void Load()
        {
            Until("the game", () => ann.Phase == LobbyPhase.Loading && bob.Phase == LobbyPhase.Loading);
            Do(ann.GameLoaded(), bob.GameLoaded());
            Until("play", () => ann.Phase == LobbyPhase.InGame && bob.Phase == LobbyPhase.InGame);
        }

        void Note(string what) => annsEvents.Add(Thread.CurrentThread == gameThread ? what : "another thread");
        void Until(string awaited, Func<bool> holds) => Check.Until(awaited, holds, ann, bob, bobAgain);

        void Do(params Task[] requests)
        {
            Until("answers", () => requests.All(request => request.IsCompleted));
            Task.WaitAll(requests);
        }
    }
}
