from textwrap import dedent

from tests.markers import check


def test_c():
    text = """
        typedef struct node {                     // @def node node
          struct node *next;                      // @ref node node // @def next next
          union { int class; };                   // @def class class
          int (*visit)(int);                      // @def visit visit
        } node_t;                                 // @def alias node_t
        typedef struct { int next; } pair;        // @def other next
        struct stat { int size; };                // @def struct stat
        int stat(void);                           // @decl function stat
        int stat() { return 0; }                  // @def function stat
        int f(node_t *new) {                      // @ref alias node_t // @def new new
          pair p = { .next = 1 };                 // @ref other next
          struct stat s;                          // @ref struct stat
          stat();                                 // @ref function stat
          ((node_t *)0)->visit(1);                // @ref visit visit
          new->next;                              // @ref new new // @ref next next
          return new->next->class;                // @ref class class
        }
    """
    check({"list.c": text})


def test_objective_c():
    header = """
        @protocol Drawable                        // @def protocol Drawable
        - (void)draw;                             // @decl required draw
        @end
        @interface Shape : NSObject <Drawable> {  // @decl shape Shape // @ref protocol Drawable
          int _sides;                             // @def ivar _sides
        }
        @property (nonatomic, strong) Shape *parent; // @def parent parent
        + (instancetype)shape;                    // @decl make shape
        - (void)moveX:(int)x y:(int)y;            // @decl xy moveX
        - (void)moveX:(int)x;                     // @decl x moveX
        @end
        @interface Shape (Extras)
        - (int)area;                              // @decl area area
        @end
    """
    source = """
        #import "Shape.h"
        @implementation Shape                     // @def shape Shape
        - (void)moveX:(int)dx y:(int)dy {         // @def xy moveX // @def dx dx
          _sides = dx;                            // @ref ivar _sides // @ref dx dx
          [self.parent moveX:dx];                 // @ref parent parent // @ref x moveX
          [[Shape shape] moveX:1 y:2];            // @ref make shape // @ref xy moveX
          [self area];                            // @ref area area
          for (id<Drawable> each in all)          // @def each each
            [each draw];                          // @ref each each // @ref required draw
          run(^(int k) { use(k, dx); });          // @def k k // @ref k k#2 // @ref dx dx
        }
        @end
    """
    check({"Shape.h": dedent(header), "Shape.m": source})
