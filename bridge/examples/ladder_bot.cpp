// A DLL bot for a ladder: Comsat runs inside it, chooses its build, and remembers each opponent.
#include <BWAPI.h>

#include <comsat.hpp>

#ifdef _WIN32
#define EXPORTED extern "C" __declspec(dllexport)
#else
#define EXPORTED extern "C" __attribute__((visibility("default")))
#endif

class LadderBot : public BWAPI::AIModule {
public:
    void onStart() override {
        comsat_.onStart();
        // In process there is nothing to wait for.
        const auto& response = comsat_.response();
        comsat_.setBuild(response && response->build ? *response->build : "standard");
    }
    void onUnitDestroy(BWAPI::Unit unit) override { comsat_.onUnitDestroy(unit); }
    void onEnd(bool is_winner) override { comsat_.onEnd(is_winner); }

    void onFrame() override {
        comsat_.onFrame();  // first, before any command
        comsat_.draw();
    }

private:
    static comsat::Options options() {
        comsat::Options chosen;
#ifdef MODEL_IS_COMPILED_IN
        chosen.model_bytes = comsat::exportedModel();
#else
        chosen.model = "bwapi-data/AI/comsat.model";
#endif
        chosen.save_games = 20;  // for `comsat review`, once the ladder hands them back
        chosen.repertoire = {{"standard"}, {"rush"}};
        chosen.on_sight = true;
        return chosen;
    }

    comsat::Bridge comsat_{options()};
};

EXPORTED void gameInit(BWAPI::Game* game) { BWAPI::BroodwarPtr = game; }
EXPORTED BWAPI::AIModule* newAIModule() { return new LadderBot; }
