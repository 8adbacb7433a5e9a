// The fountain in osgParticle: its own emitter, operators and update, called without a viewer.
// Usage: osg NAME PARTICLES
#include <cstdlib>
#include <osgParticle/AccelOperator>
#include <osgParticle/ConstantRateCounter>
#include <osgParticle/DampingOperator>
#include <osgParticle/ModularEmitter>
#include <osgParticle/ModularProgram>
#include <osgParticle/ParticleSystem>

#include "fountain.h"

using namespace osgParticle;

// A viewer would call these two protected functions.
struct OpenEmitter : ModularEmitter {
  using ModularEmitter::emitParticles;
};
struct OpenProgram : ModularProgram {
  using ModularProgram::execute;
};

struct RandomLifeShooter : RadialShooter {
  void shoot(Particle *particle) const override {
    RadialShooter::shoot(particle);
    particle->setLifeTime(1.5 + rand() / double(RAND_MAX));
  }
};

struct FourKeys : Interpolator {
  float keys[4];
  FourKeys(float a = 0, float b = 0, float c = 0, float d = 0) : keys{a, b, c, d} {}
  FourKeys(const FourKeys &other, const osg::CopyOp &) : FourKeys(other.keys[0], other.keys[1], other.keys[2], other.keys[3]) {}
  META_Object(peers, FourKeys);
  float interpolate(float t, float, float) const override { return curve(keys, t); }
};

int main(int, char **arguments) {
  int count = atoi(arguments[2]);
  double heap_before = heap_bytes();

  osg::ref_ptr<ParticleSystem> system = new ParticleSystem;
  Particle &pattern = system->getDefaultParticleTemplate();
  pattern.setSizeInterpolator(new FourKeys(SIZE_KEYS[0], SIZE_KEYS[1], SIZE_KEYS[2], SIZE_KEYS[3]));
  pattern.setAlphaInterpolator(new FourKeys(COLOR_KEYS[0][3], COLOR_KEYS[1][3], COLOR_KEYS[2][3], COLOR_KEYS[3][3]));
  // Its stock colour range has two keys, which is less work than the others do.
  pattern.setColorRange(rangev4({1, 1, 0.8f, 1}, {0.2f, 0.2f, 0.2f, 1}));

  auto *counter = new ConstantRateCounter;
  counter->setNumberOfParticlesPerSecondToCreate(count / 2.0);
  auto *shooter = new RandomLifeShooter;
  shooter->setThetaRange(0, CONE);
  shooter->setPhiRange(0, 6.283f);
  shooter->setInitialSpeedRange(4, 8);
  shooter->setInitialRotationalSpeedRange({0, 0, -3}, {0, 0, 3});
  osg::ref_ptr<OpenEmitter> emitter = new OpenEmitter;
  emitter->setParticleSystem(system);
  emitter->setReferenceFrame(OpenEmitter::ABSOLUTE_RF);
  emitter->setCounter(counter);
  emitter->setShooter(shooter);

  auto *gravity = new AccelOperator;
  gravity->setToGravity();
  auto *drag = new DampingOperator;
  drag->setDamping(1 - DRAG);
  osg::ref_ptr<OpenProgram> program = new OpenProgram;
  program->setParticleSystem(system);
  program->setReferenceFrame(OpenProgram::ABSOLUTE_RF);
  program->addOperator(gravity);
  program->addOperator(drag);

  osg::NodeVisitor visitor;
  std::vector<Record> records(count + count / 20);
  measure(arguments[1], heap_before, records.data(), [&] {
    emitter->emitParticles(FRAME);
    program->execute(FRAME);
    system->update(FRAME, visitor);
    size_t live = 0;
    for (int index = 0, slots = system->numParticles(); index < slots; index++) {
      const Particle &particle = *system->getParticle(index);
      if (!particle.isAlive()) continue;
      const auto &place = particle.getPosition();
      const auto &color = particle.getCurrentColor();
      uint32_t rgba = uint32_t(color.r() * 255) | uint32_t(color.g() * 255) << 8 | uint32_t(color.b() * 255) << 16 |
                      uint32_t(particle.getCurrentAlpha() * 255) << 24;
      // Its +Z is up.
      records[live++] = {place.x(), place.z(), place.y(), particle.getCurrentSize(), particle.getAngle().z(), rgba};
    }
    return live;
  });
}
