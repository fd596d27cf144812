// A DLL bot that only watches: it shows Comsat's advice, and marks when it would need detection.
#include <BWAPI.h>

#include <comsat.hpp>

#ifdef _WIN32
#define EXPORTED extern "C" __declspec(dllexport)
#else
#define EXPORTED extern "C" __attribute__((visibility("default")))
#endif

class WatchingBot : public BWAPI::AIModule {
public:
    void onStart() override { comsat_.onStart(); }
    void onUnitDestroy(BWAPI::Unit unit) override { comsat_.onUnitDestroy(unit); }
    void onEnd(bool is_winner) override { comsat_.onEnd(is_winner); }

    void onFrame() override {
        comsat_.onFrame();  // first, before any command
        comsat_.draw();
        if (const auto& advice = comsat_.advice(); advice && advice->deadlines.detection) {
            constexpr int kFramesToGetDetection = 1500;
            if (*advice->deadlines.detection - BWAPI::Broodwar->getFrameCount() < kFramesToGetDetection) {
                BWAPI::Broodwar->drawTextScreen(280, 300, "Get detection now");
            }
        }
    }

private:
    static comsat::Options options() {
        comsat::Options chosen;
        chosen.on_sight = true;
        return chosen;
    }

    comsat::Bridge comsat_{options()};
};

EXPORTED void gameInit(BWAPI::Game* game) { BWAPI::BroodwarPtr = game; }
EXPORTED BWAPI::AIModule* newAIModule() { return new WatchingBot; }
