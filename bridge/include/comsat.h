/* Comsat's C interface, for bots in Java, Rust, C# and the like. docs/bots.md is the guide.
 *
 * Every field is a 32-bit integer or a pointer, with the platform's own alignment, and every call is cdecl. Texts are
 * UTF-8 and end with a zero. What a call is given is copied before it returns. What it returns belongs to the game, and
 * lasts until the next call that takes the game as other than const. No exception leaves a call. One game is for one
 * thread at a time, and games share nothing. A null game does nothing.
 */
#ifndef COMSAT_H
#define COMSAT_H

/* NOLINTBEGIN(modernize-*): this is C */
#include <stdint.h>

#if defined(_WIN32) && defined(COMSAT_BUILDING_LIBRARY)
#define COMSAT_API __declspec(dllexport)
#elif defined(COMSAT_BUILDING_LIBRARY)
#define COMSAT_API __attribute__((visibility("default")))
#else
#define COMSAT_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

enum { COMSAT_INTERFACE_VERSION = 1, COMSAT_TECH_IDS = 44, COMSAT_UPGRADE_IDS = 61 };

/* Before the first frame. docs/formats.md defines places, grids, rows and flags. */

typedef struct comsat_player {
    const char* name;
    const char* race;         /* "Protoss", "Terran" or "Zerg"; or "Unknown", of an enemy who chose Random */
    int32_t start_x, start_y; /* the centre of the first depot in pixels, or -1 where it is not known */
} comsat_player;

typedef struct comsat_neutral {
    int32_t type, x, y, amount;
} comsat_neutral;

typedef struct comsat_setup {
    comsat_player players[2]; /* in the order of BWAPI's ids */
    const char* map_name;
    const int32_t* start_locations; /* x and y of each, in turn */
    const comsat_neutral* neutrals;
    const uint8_t* walkable;      /* 4 * height lines of (width + 1) / 2 bytes: a bit each, the highest first */
    const uint8_t* buildable;     /* height lines of (width + 7) / 8 bytes, likewise */
    const uint8_t* ground_height; /* height lines of width bytes */
    int32_t player;               /* which of `players` is advised */
    int32_t width, height;        /* in tiles */
    int32_t start_location_count, neutral_count;
} comsat_setup;

/* Returns the COMSAT_INTERFACE_VERSION of the library. A later one only adds. */
COMSAT_API int32_t comsat_interface_version(void);

typedef struct comsat_game comsat_game;

/* Begins a game. It returns null only when there is no memory: otherwise ask comsat_problem.
 *
 * `options` is a JSON object, or null. Its keys are those of comsat::Options, and each may be left out:
 *     {"model": "bwapi-data/AI/comsat.model", "read_dir": "bwapi-data/read", "write_dir": "bwapi-data/write",
 *      "remember": true, "on_sight": false, "save_games": 0, "features": false, "samples": 0, "facts": "",
 *      "repertoire": [{"name": "FD", "opening": ""}]}
 * With a "model" the game gives reports. With none it gives messages, for the caller to send to `comsat serve`.
 */
COMSAT_API comsat_game* comsat_start(const comsat_setup* setup, const char* options);

/* The same, with the content of a model's file in place of the option "model". */
COMSAT_API comsat_game* comsat_start_with_model(const comsat_setup* setup, const char* options, const uint8_t* model,
                                                int32_t size);

/* Either give each frame as the bot sees it, and let Comsat's rules make the rows... */

typedef struct comsat_unit {
    int32_t id;     /* BWAPI's */
    int32_t player; /* 0 or 1 */
    int32_t type, x, y, hp, shields, queue;
    int32_t flags;     /* of COMPLETED, DETECTED, BUSY, LIFTED, LOADED and HALLUCINATION */
    int32_t firing;    /* 1 if this frame counts towards FIGHTING */
    int32_t commanded; /* 1 if it is the bot's, command_frames is not 0, and its last command is no older than that */
} comsat_unit;

typedef struct comsat_observation {
    const comsat_unit* units; /* the bot's own, and the enemy's that are visible. Types that have no rows are ignored */
    const int32_t* deaths;    /* the ids destroyed since the last observation, and those of the geysers in sight */
    const uint8_t* vision;    /* as a vision row's `cells`. It may be null unless comsat_wants_vision */
    int32_t unit_count, death_count;
    int32_t frame;
    int32_t command_frames; /* with latency compensation, 2 more than the greater of getLatency and getLatencyFrames */
    int32_t minerals, gas, minerals_gathered, gas_gathered, supply_used, supply_total;
    int32_t tech_levels[COMSAT_TECH_IDS], techs_underway[COMSAT_TECH_IDS]; /* 0 or 1 */
    int32_t upgrade_levels[COMSAT_UPGRADE_IDS], upgrades_underway[COMSAT_UPGRADE_IDS];
    int32_t enemy_upgrade_levels[COMSAT_UPGRADE_IDS]; /* as BWAPI shows them without complete map information */
} comsat_observation;

/* Whether an observation of this frame must hold `vision`: one in 48 frames. */
COMSAT_API int32_t comsat_wants_vision(const comsat_game* game, int32_t frame);

/* Returns 1 if there is a new report, 0 if not, and -1 if the game has no more advice. A frame that is not later than
 * the last, as in a paused game, is passed over. */
COMSAT_API int32_t comsat_observe(comsat_game* game, const comsat_observation* observation);

/* ...or give the rows themselves, each table in order of time. */

typedef struct comsat_unit_row {
    int32_t frame, unit, player, type, x, y, hp, shields, queue, flags;
} comsat_unit_row;

typedef struct comsat_economy_row {
    int32_t frame, player, minerals, gas, minerals_gathered, gas_gathered, supply_used, supply_total;
} comsat_economy_row;

typedef struct comsat_research_row {
    int32_t frame, player, kind, id, level, state;
} comsat_research_row;

typedef struct comsat_vision_row {
    const uint8_t* cells; /* height / 4 lines of (width + 31) / 32 bytes */
    int32_t frame, player;
} comsat_vision_row;

typedef struct comsat_rows {
    const comsat_unit_row* units;
    const comsat_unit_row* sightings;
    const comsat_economy_row* economy;
    const comsat_research_row* research;
    const comsat_vision_row* vision;
    int32_t unit_count, sighting_count, economy_count, research_count, vision_count;
    int32_t frame; /* these are all the rows since the last call, up to this frame, and at most 240 frames later */
} comsat_rows;

/* Returns, and passes over a frame that is not later, as comsat_observe does.
 * With "on_sight", give rows every 24th frame, since only the latest report is kept. */
COMSAT_API int32_t comsat_take_rows(comsat_game* game, const comsat_rows* rows);

/* Says which build the bot plays, from the next frame on. Returns 1, or 0 if the repertoire has no such build. */
COMSAT_API int32_t comsat_set_build(comsat_game* game, const char* name);

enum { COMSAT_NO_WINNER = -1, COMSAT_LEFT = -2 };

/* Writes the opponent's history and the saved game, or makes the last messages due. With a model, call it even if the
 * advice has stopped. `winner` is 0, 1 or one of the above. A bot that LEFT has lost if it was clearly behind. */
COMSAT_API void comsat_end(comsat_game* game, int32_t winner);

COMSAT_API void comsat_free(comsat_game* game);

/* Why there is no advice, or what else went wrong. Empty if nothing did, and never null. */
COMSAT_API const char* comsat_problem(const comsat_game* game);

/* The advice, from the model or from comsat_take_reply. */

/* The latest report, as the JSON of docs/reports.md, or null before the first. */
COMSAT_API const char* comsat_report(comsat_game* game);

/* The latest `response` as JSON, which is there before the first frame too, or null. */
COMSAT_API const char* comsat_response(comsat_game* game);

/* The latest report as short lines for the screen, each with a line feed at its end. Empty before the first. */
COMSAT_API const char* comsat_overlay(comsat_game* game);

/* With no model: the messages of docs/formats.md. */

/* Takes the next message that is due, and returns how many parts it has, or 0 if none is due. Call it when the last
 * has been answered: what has piled up meanwhile is joined. */
COMSAT_API int32_t comsat_next_message(comsat_game* game);

/* A part of that message, and its bytes in `*size`. A part may be empty, and is then null. */
COMSAT_API const uint8_t* comsat_message_part(const comsat_game* game, int32_t index, int32_t* size);

enum { COMSAT_HOPELESS = -1, COMSAT_TAKEN = 0, COMSAT_NEW_ADVICE = 1, COMSAT_TELL_AGAIN = 2, COMSAT_BUSY = 3 };

/* Takes the agent's reply to a message, and returns one of the above. After TELL_AGAIN, or a second after BUSY, open a
 * new connection and call comsat_rewind. After HOPELESS the game has no more advice. comsat_problem explains each. */
COMSAT_API int32_t comsat_take_reply(comsat_game* game, const uint8_t* reply, int32_t size);

/* Makes all messages due again from `start`, for a new connection. */
COMSAT_API void comsat_rewind(comsat_game* game);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*) */
#endif
