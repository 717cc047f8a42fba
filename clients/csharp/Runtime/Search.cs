using System.Collections.Generic;

namespace Foyer
{
    /// <summary>A room's search for a server.</summary>
    public sealed class Search : View
    {
        internal Search(JsonValue json) : base(json)
        {
            Warnings = json["warnings"].ToTexts();
            Relaxed = json["relaxed"].ToTexts();
            Candidates = json["candidates"].ToList(item => new Server(item));
            Server = json["server"].To(value => new Server(value));
        }

        public long StartedAt => Json["startedAt"].Long;
        public int Pass => Json["pass"].Int;
        public IReadOnlyList<string> Warnings { get; }
        public long ReservedUntil => Json["reservedUntil"].Long;

        /// <summary>"searching", "choosing" or "assigned".</summary>
        public string Status => Json["status"].Text;

        /// <summary>The criteria that no longer count.</summary>
        public IReadOnlyList<string> Relaxed { get; }

        /// <summary>Best first.</summary>
        public IReadOnlyList<Server> Candidates { get; }

        /// <summary>Null until one is assigned.</summary>
        public Server Server { get; }
    }

    /// <summary>A game server, as of its latest heartbeat.</summary>
    public sealed class Server : View
    {
        internal Server(JsonValue json) : base(json)
        {
            Tags = json["tags"].ToTexts();
        }

        public string Id => Json["id"].Text;
        public string App => Json["app"].Text;
        public string Name => Json["name"].Text;
        public string Address => Json["address"].Text;
        public string Region => Json["region"].Text;
        public string Country => Json["country"].Text;
        public string Category => Json["category"].Text;
        public IReadOnlyList<string> Tags { get; }
        public int Players => Json["players"].Int;
        public int MaxPlayers => Json["maxPlayers"].Int;
        public bool Official => Json["official"].Bool;
        public bool Password => Json["password"].Bool;
        public string Map => Json["map"].Text;
        public string GameMode => Json["gameMode"].Text;
    }

    /// <summary>Which server a room wants. What is null keeps the lobby's default.</summary>
    public sealed class Criteria
    {
        public IList<string> Regions { get; set; }
        public IList<string> CountryIds { get; set; }
        public IList<string> CategoryIds { get; set; }
        public IList<string> Tags { get; set; }
        public string Keyword { get; set; }
        public int? MinSlots { get; set; }
        public int? MaxPlayers { get; set; }
        public bool? EmptyOnly { get; set; }
        public bool? OfficialOnly { get; set; }
        public bool? NoPassword { get; set; }
        public bool? FreshOnly { get; set; }
        public bool? PreferEmpty { get; set; }
        public string MapName { get; set; }
        public string GameMode { get; set; }

        /// <summary>False leaves the choice to the host.</summary>
        public bool? AutoAssign { get; set; }

        internal JsonValue ToJson() => JsonValue.Empty
            .With("regions", JsonValue.OfTexts(Regions))
            .With("countryIds", JsonValue.OfTexts(CountryIds))
            .With("categoryIds", JsonValue.OfTexts(CategoryIds))
            .With("tags", JsonValue.OfTexts(Tags))
            .With("keyword", Keyword)
            .With("minSlots", MinSlots)
            .With("maxPlayers", MaxPlayers)
            .With("emptyOnly", EmptyOnly)
            .With("officialOnly", OfficialOnly)
            .With("noPassword", NoPassword)
            .With("freshOnly", FreshOnly)
            .With("preferEmpty", PreferEmpty)
            .With("mapName", MapName)
            .With("gameMode", GameMode)
            .With("autoAssign", AutoAssign);
    }
}
