<rsc_location id="shop-off-damson" rsc="shop" node="damson" score="-INFINITY"/>
