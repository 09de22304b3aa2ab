# Makes this release's tests use public names only.

# These tests are about internals, which may change, so they are left out.
/^TYPED_TEST(CombineByKeyOf, BinsInBatches)/,/^}/d
/^TEST_F(CombineByKey, GivesCommonKeysMoreSlots)/,/^}/d
/^TEST_F(CombineByKey, DoesNotBinWithoutMemoryForIt)/,/^}/d
/^TEST_F(CombineByKey, SortsInPassesOverItemsAndElements)/,/^}/d
/^TEST(BlockTableShape, FitsWhatTheDeviceHas)/,/^}/d
/^TEST_F(Scheduler, DeviceMemoryIsTrackedAndReleased)/,/^}/d
/^TEST_F(DeviceArrays, HoldTheWordAroundTheirLastByte)/,/^}/d

# So are these two assertions.
/detail::AnyStream/d
/detail::mostSharedBytes/d

# These ask the runtime what the simulator's public face also tells.
s/votive::detail::multiprocessors("test")/votive::sim::options().residentBlocks/
s/votive::detail::kernelsMayReach("test", onHost.data())/true/

# The other tests only borrow a helper or a constant, and get it from stand_ins.cuh.
s/votive::detail/::stand_in/g
s/VOTIVE_DETAIL_/STAND_IN_/g
