/* Uses all of comsat.h: c_bot OPTIONS MODEL. It prints one JSON object. */
#include <comsat.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

/* A bot in another language has these numbers and layouts built in. */
#define PLACE(type, field, pointers, integers) (offsetof(type, field) == pointers * sizeof(void*) + integers * 4)
_Static_assert(COMSAT_TECH_IDS == 44 && COMSAT_UPGRADE_IDS == 61, "ids");
_Static_assert(COMSAT_HOPELESS == -1 && COMSAT_TAKEN == 0 && COMSAT_NEW_ADVICE == 1, "replies");
_Static_assert(COMSAT_TELL_AGAIN == 2 && COMSAT_BUSY == 3, "replies");
_Static_assert(sizeof(comsat_neutral) == 16 && sizeof(comsat_unit) == 44 && sizeof(comsat_unit_row) == 40, "items");
_Static_assert(sizeof(comsat_economy_row) == 32 && sizeof(comsat_research_row) == 24, "items");
_Static_assert(sizeof(comsat_vision_row) == sizeof(void*) + 8, "items");
_Static_assert(PLACE(comsat_setup, player, 10, 4) && PLACE(comsat_setup, neutral_count, 10, 8), "setup");
_Static_assert(PLACE(comsat_observation, minerals, 3, 4), "observation");
_Static_assert(PLACE(comsat_observation, enemy_upgrade_levels, 3, 220), "observation");
_Static_assert(PLACE(comsat_rows, frame, 5, 5), "rows");

static uint8_t ground[256 * 32], flat[64 * 64], vision[16 * 2], model[8 << 20];
static const int32_t starts[] = {288, 240, 1760, 1808};
static const comsat_neutral minerals[] = {{176, 64, 240, 1500}};
static const comsat_setup setup = {{{"MyBot", "Terran", 288, 240}, {"Rival", "Zerg", -1, -1}},
                                   "Flat", starts, minerals, ground, ground, flat, 0, 64, 64, 2, 1};

static void observe(comsat_game* game) {
    const comsat_unit units[] = {{1, 0, 106, 288, 240, 1500, 0, 0, 5, 0, 0}, {2, 1, 37, 400, 300, 35, 0, 0, 5, 1, 0}};
    comsat_observation seen = {units, NULL, NULL, 1, 0, 0, 0, 50, 0, 50, 0, 8, 20, {0}, {0}, {0}, {0}, {0}};
    int reports = 0;
    for (; seen.frame <= 3120; ++seen.frame) {
        seen.unit_count = seen.frame < 2900 ? 1 : 2;
        seen.vision = comsat_wants_vision(game, seen.frame) ? vision : NULL;
        reports += comsat_observe(game, &seen);
    }
    printf("\"reports\": %d, \"observed\": %s, ", reports, comsat_report(game));
    printf("\"drawn\": %d, ", strchr(comsat_overlay(game), '\n') != NULL);
}

static int give_rows(comsat_game* game) {
    const comsat_unit_row depot = {0, 0, 0, 106, 288, 240, 1500, 0, 0, 1};
    const comsat_economy_row economy = {0, 0, 50, 0, 50, 0, 8, 20};
    const comsat_research_row research = {0, 0, 0, 0, 1, 0};
    const comsat_vision_row cells = {vision, 0, 0};
    const comsat_rows rows = {&depot, NULL, &economy, &research, &cells, 1, 0, 1, 1, 1, 0};
    return comsat_take_rows(game, &rows);
}

static void talk(comsat_game* game) {
    const char reply[] = "{\"type\": \"error\", \"code\": \"unknown_game\", \"message\": \"who?\"}";
    int32_t size = 0;
    printf("\"parts\": %d, ", comsat_next_message(game));
    printf("\"first byte\": %d, ", *comsat_message_part(game, 0, &size));
    printf("\"reply\": %d, ", comsat_take_reply(game, (const uint8_t*)reply, sizeof reply - 1));
    comsat_rewind(game);
    printf("\"parts again\": %d, ", comsat_next_message(game));
}

int main(int count, char** arguments) {
    FILE* file = fopen(arguments[count - 1], "rb");
    const int32_t size = (int32_t)fread(model, 1, sizeof model, file);
    fclose(file);
    memset(ground, 0xff, sizeof ground);
    printf("{\"version is known\": %d, ", comsat_interface_version() >= 1);

    comsat_game* game = comsat_start(&setup, arguments[1]);
    printf("\"response\": %s, \"build\": %d, ", comsat_response(game), comsat_set_build(game, "BBS"));
    observe(game);
    comsat_end(game, 1);
    printf("\"problem\": \"%s\", ", comsat_problem(game));
    comsat_free(game);

    game = comsat_start_with_model(&setup, "{\"remember\": false}", model, size);
    printf("\"rows\": %d, ", give_rows(game));
    comsat_free(game);

    game = comsat_start(&setup, NULL);
    talk(game);
    comsat_end(game, -1);
    comsat_free(game);
    puts("\"ended\": 1}");
    return 0;
}
