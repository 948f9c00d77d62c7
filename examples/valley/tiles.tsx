<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" tiledversion="1.11.0" name="tiles" tilewidth="16" tileheight="16" tilecount="144" columns="16">
 <image source="tiles.png" width="256" height="144"/>
 <tile id="0" type="solid"/>
 <tile id="1" type="solid"/>
 <tile id="2" type="solid"/>
 <tile id="3" type="solid"/>
 <tile id="4" type="solid"/>
 <tile id="5" type="solid"/>
 <tile id="6" type="solid"/>
 <tile id="7" type="solid"/>
 <tile id="8" type="solid"/>
 <tile id="9" type="solid"/>
 <tile id="10" type="solid"/>
 <tile id="11" type="solid"/>
 <tile id="12" type="solid"/>
 <tile id="13" type="solid"/>
 <tile id="14" type="solid"/>
 <tile id="15" type="solid"/>
 <tile id="16" type="solid">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,16 16,0 16,16"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="17" type="solid">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,16 0,16"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="18" type="one-way"/>
 <tile id="19" type="solid">
  <properties>
   <property name="hw_switchable" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="20" type="spikes">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="8" width="16" height="8"/>
  </objectgroup>
 </tile>
 <tile id="24" type="coin">
  <properties>
   <property name="hw_switchable" type="bool" value="true"/>
  </properties>
  <animation>
   <frame tileid="24" duration="120"/>
   <frame tileid="25" duration="120"/>
   <frame tileid="26" duration="120"/>
   <frame tileid="27" duration="120"/>
  </animation>
 </tile>
 <tile id="28" type="water">
  <animation>
   <frame tileid="28" duration="180"/>
   <frame tileid="29" duration="180"/>
   <frame tileid="30" duration="180"/>
   <frame tileid="31" duration="180"/>
  </animation>
 </tile>
 <tile id="32" type="solid"/>
 <tile id="33" type="solid"/>
 <tile id="39" type="solid"/>
 <tile id="40">
  <animation>
   <frame tileid="40" duration="80"/>
   <frame tileid="41" duration="80"/>
   <frame tileid="42" duration="80"/>
   <frame tileid="43" duration="80"/>
  </animation>
 </tile>
 <tile id="44">
  <animation>
   <frame tileid="44" duration="130"/>
   <frame tileid="45" duration="130"/>
   <frame tileid="46" duration="130"/>
   <frame tileid="47" duration="130"/>
  </animation>
 </tile>
</tileset>
