using System.Collections.Generic;

namespace Foyer
{
    /// <summary>Something to queue for.</summary>
    public sealed class Mode : View
    {
        internal Mode(JsonValue json) : base(json)
        {
            Roles = json["roles"].ToMap(value => value.Int);
        }

        public string Id => Json["id"].Text;
        public int Teams => Json["teams"].Int;
        public int TeamSize => Json["teamSize"].Int;
        public bool AllowNoFill => Json["allowNoFill"].Bool;

        /// <summary>How many of each role a team has.</summary>
        public IReadOnlyDictionary<string, int> Roles { get; }
    }

    /// <summary>The player's ticket.</summary>
    public sealed class Queued : View
    {
        internal Queued(JsonValue json) : base(json) { }

        public string Mode => Json["mode"].Text;
        public long Since => Json["since"].Long;

        /// <summary>The other tickets in the queue.</summary>
        public int Waiting => Json["waiting"].Int;

        /// <summary>How far from its rating the ticket looks.</summary>
        public double Window => Json["window"].Number;

        /// <summary>The whole wait to expect, or 0 if it is not known.</summary>
        public long EstimateMs => Json["estimateMs"].Long;
    }

    /// <summary>What a match and a game share: who plays, and on what terms.</summary>
    public abstract class Lineup : View
    {
        internal Lineup(JsonValue json) : base(json)
        {
            Teams = json["teams"].ToList(item => new Team(item));
            EmptySeats = json["emptySeats"].ToList(item => new Seat(item));
            Choices = json["choices"].ToMap(value => value.Text);
        }

        public string Id => Json["id"].Text;
        public string Mode => Json["mode"].Text;
        public IReadOnlyList<Team> Teams { get; }
        public string Region => Json["region"].Text;
        public IReadOnlyList<Seat> EmptySeats { get; }

        /// <summary>1 for even teams, and 0.5 when their mean ratings are 200 apart.</summary>
        public double Quality => Json["quality"].Number;

        /// <summary>What the players have in common, such as the map, by the rule's name.</summary>
        public IReadOnlyDictionary<string, string> Choices { get; }
    }

    /// <summary>A ready check. It stays, accepted by all, while the game starts.</summary>
    public sealed class Match : Lineup
    {
        internal Match(JsonValue json) : base(json)
        {
            Accepted = json["accepted"].ToTexts();
        }

        public long Deadline => Json["deadline"].Long;
        public IReadOnlyList<string> Accepted { get; }

        /// <summary>Set if the seats are in a game that is already running.</summary>
        public string GameId => Json["gameId"].Text;
    }

    /// <summary>A match that has started.</summary>
    public sealed class Game : Lineup
    {
        internal Game(JsonValue json) : base(json) { }

        public long LoadBy => Json["loadBy"].Long;

        /// <summary>"loading" or "playing".</summary>
        public string Phase => Json["phase"].Text;

        /// <summary>What the start hook gave this player.</summary>
        public JsonValue Data => Json["data"];

        /// <summary>Proves the player's seat to the game server, for a short time.</summary>
        public string JoinToken => Json["joinToken"].Text;
    }

    /// <summary>One side of a match or a game.</summary>
    public sealed class Team : View
    {
        internal Team(JsonValue json) : base(json)
        {
            Players = json["players"].ToList(item => new Player(item));
        }

        public IReadOnlyList<Player> Players { get; }
    }

    /// <summary>A player on a team.</summary>
    public sealed class Player : View
    {
        internal Player(JsonValue json) : base(json) { }

        public string Id => Json["id"].Text;
        public string Name => Json["data"]["name"].Text;
        public string Role => Json["role"].Text;

        /// <summary>Null unless the lobby shows ratings.</summary>
        public double? Rating => Json["rating"].IsNull ? (double?)null : Json["rating"].Number;
    }

    /// <summary>A place on a team.</summary>
    public sealed class Seat : View
    {
        internal Seat(JsonValue json) : base(json) { }

        public int Team => Json["team"].Int;
        public string Role => Json["role"].Text;
    }

    /// <summary>How the backend finished the player's last game.</summary>
    public sealed class Result : View
    {
        internal Result(JsonValue json) : base(json)
        {
            Ranks = json["ranks"].ToList(item => item.Int);
            Rating = json["rating"].To(value => new RatingChange(value));
        }

        public string MatchId => Json["matchId"].Text;
        public string Mode => Json["mode"].Text;
        public int Team => Json["team"].Int;
        public bool Leaver => Json["leaver"].Bool;
        public long At => Json["at"].Long;

        /// <summary>By team. Lower is better.</summary>
        public IReadOnlyList<int> Ranks { get; }

        /// <summary>Null if the game was unrated.</summary>
        public RatingChange Rating { get; }
    }

    /// <summary>What a game did to the player's rating.</summary>
    public sealed class RatingChange : View
    {
        internal RatingChange(JsonValue json) : base(json) { }

        public double Before => Json["before"].Number;
        public double After => Json["after"].Number;
    }
}
