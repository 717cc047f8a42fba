using System.Collections.Generic;

namespace Foyer
{
    /// <summary>A group of players who connect to each other.</summary>
    public sealed class P2P : View
    {
        internal P2P(JsonValue json) : base(json)
        {
            Peers = json["peers"].ToList(item => new Peer(item));
            IceServers = json["iceServers"].ToList(item => new IceServer(item));
        }

        /// <summary>That of the room or the game. Connect afresh when it or the epoch changes.</summary>
        public string Id => Json["id"].Text;

        /// <summary>Grows with each start and each new host.</summary>
        public int Epoch => Json["epoch"].Int;

        /// <summary>Empty while nobody can be.</summary>
        public string Host => Json["host"].Text;

        /// <summary>What the host has published.</summary>
        public JsonValue Details => Json["details"];

        /// <summary>The player too.</summary>
        public IReadOnlyList<Peer> Peers { get; }

        /// <summary>No address is shown, and only TURN may be used.</summary>
        public bool RelayOnly => Json["relayOnly"].Bool;

        /// <summary>With this player's own short-lived credentials.</summary>
        public IReadOnlyList<IceServer> IceServers { get; }
    }

    /// <summary>A player in a group.</summary>
    public sealed class Peer : View
    {
        internal Peer(JsonValue json) : base(json) { }

        public string Id => Json["id"].Text;

        /// <summary>As they reported it, or null.</summary>
        public string Address => Json["address"].Text;
    }

    /// <summary>A STUN or TURN server, in the form that WebRTC takes.</summary>
    public sealed class IceServer : View
    {
        internal IceServer(JsonValue json) : base(json)
        {
            Urls = json["urls"].ToTexts();
        }

        public IReadOnlyList<string> Urls { get; }
        public string Username => Json["username"].Text;
        public string Credential => Json["credential"].Text;
    }

    /// <summary>Another player's signal or relayed message.</summary>
    public sealed class PeerMessage : View
    {
        internal PeerMessage(JsonValue json) : base(json) { }

        public string From => Json["from"].Text;
        public JsonValue Data => Json["data"];
    }
}
